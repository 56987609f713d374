from datetime import date
from unittest.mock import patch

import pytest

from knowledge.importing import import_file
from knowledge.models import Region
from knowledge.outline.structure import Scope
from knowledge.reading import read_document
from knowledge.regions import ensure_region
from tests.knowledge.support import bring, rule


def sheet(region="东湖区", start="2024-01-01", end="2024-12-31"):
    header, open_ended = "问题,答案,适用区域,生效时间,失效时间", "收费吗？,不收。,全市,,长期"
    return f"{header}\n在哪办？,在大厅。,{region},{start},{end}\n{open_ended}\n".encode()


@pytest.mark.parametrize(
    "end",
    [
        "2024/12/31",
        "2024年12月31日",
        "2024年12月31日 23:59",
        "2024-12-31 23:59:59",
        "20241231",
        "2024.12",
        "45657",
        "12/31/2024",
    ],
)
def test_a_sheet_keeps_where_and_when_an_entry_applies(end):
    outline = read_document(sheet(end=end), "问答.csv")
    assert [each.scope for each in outline.articles] == [
        Scope(("东湖区",), date(2024, 1, 1), date(2024, 12, 31)),
        Scope(),
    ]
    assert not outline.warnings


@pytest.mark.parametrize(
    ("cells", "kept", "start"),
    [
        ({"end": "年底"}, "失效时间：年底", date(2024, 1, 1)),
        ({"end": "01/02/2025"}, "失效时间：01/02/2025", date(2024, 1, 1)),
        ({"start": "另行通知", "end": "年底"}, "生效时间：另行通知\n失效时间：年底", None),
        ({"end": "2023-01-01"}, "生效时间：2024-01-01\n失效时间：2023-01-01", None),
    ],
)
def test_an_unclear_date_stays_in_its_entrys_text(cells, kept, start):
    outline = read_document(sheet(**cells), "问答.csv")
    entry = outline.articles[0]
    assert (entry.text, entry.scope) == (f"在大厅。\n{kept}", Scope(("东湖区",), start))
    assert outline.warnings and all("在哪办" in each for each in outline.warnings)


@pytest.mark.parametrize(
    "region",
    [
        "除东湖区外",
        "本市户籍人员",
        "城区及各乡镇",
        "东湖区和南山区",
        "全市各区",
        "农村地区",
        "城区",
        "线上",
        "东湖区、高校",
        "测试市参保职工",
        "鼓楼区",
    ],
)
def test_what_names_no_one_place_stays_in_its_entrys_text(base, region):
    for path in ("南京市鼓楼区", "福州市鼓楼区"):
        ensure_region(path)
    document = bring(base, sheet(region), "问答.csv")
    entry = document.articles.first()
    assert (entry.text, entry.region, entry.expires_on) == (f"在大厅。\n适用区域：{region}", None, date(2024, 12, 31))
    [warning] = document.warnings
    assert "在哪办" in warning and "区划" in warning and Region.objects.count() == 4


@pytest.mark.parametrize(
    "region", ["天河", "晋城市城区", "曹县", "本溪市", "全州县", "天津市和平区", "和田地区", "庞各庄镇"]
)
def test_a_full_or_known_name_is_a_region(base, region):
    ensure_region("天河区")
    entry = bring(base, sheet(region), "问答.csv").articles.first()
    assert entry.text == "在大厅。" and entry.region.full_name.startswith(region)


def test_an_entry_is_stored_for_each_of_its_regions(base):
    document = bring(base, sheet("测试市东湖区、南山区"), "问答.csv")
    stored = [(each.region and each.region.full_name, each.expires_on) for each in document.articles.all()]
    assert stored == [("测试市东湖区", date(2024, 12, 31)), ("测试市南山区", date(2024, 12, 31)), (None, None)]


def test_a_sheet_imported_without_its_limits_is_unchanged_until_they_change(base):
    with patch("knowledge.outline.faqs.scope_of", return_value=(Scope(), {})):
        bring(base, sheet(), "问答.csv")
    for same in (sheet(), sheet().decode().encode("gbk")):
        assert import_file(base, same, "问答.csv").status == "unchanged"
    assert bring(base, sheet(), "问答.csv", reread=True).articles.first().region.name == "东湖区"
    assert import_file(base, sheet(end="2025-12-31"), "问答.csv").status == "imported"


def test_a_new_version_keeps_its_documents_region(base):
    old = bring(base, rule())
    old.region = ensure_region("东湖区")
    old.save()
    assert bring(base, rule("免费", "2023年1月1日")).region == old.region
