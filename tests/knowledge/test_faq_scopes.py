from datetime import date
from unittest.mock import patch

import pytest

from knowledge.importing import import_file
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
    "cells", [{"end": "年底"}, {"end": "01/02/2025"}, {"end": "2023-01-01"}, {"region": "除东湖区外"}]
)
def test_an_entry_whose_limits_are_unclear_is_left_out_by_name(cells):
    outline = read_document(sheet(**cells), "问答.csv")
    assert [each.clause for each in outline.articles] == ["收费吗？"] and "在哪办" in outline.warnings[0]


def test_an_entry_is_stored_for_each_of_its_regions(base):
    document = bring(base, sheet("测试市东湖区、南山区"), "问答.csv")
    stored = [(each.region and each.region.full_name, each.expires_on) for each in document.articles.all()]
    assert stored == [("测试市东湖区", date(2024, 12, 31)), ("测试市南山区", date(2024, 12, 31)), (None, None)]


def test_a_sheet_imported_without_its_limits_is_unchanged_until_they_change(base):
    with patch("knowledge.outline.faqs.scope_of", return_value=Scope()):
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
