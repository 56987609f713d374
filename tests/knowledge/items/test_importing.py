import json
from pathlib import Path
from unittest.mock import patch

import pytest
from django.core.management import call_command

import govqa.demo
from knowledge.editing import save_article
from knowledge.importing import import_file, import_incoming
from knowledge.incoming import Incoming
from knowledge.items.editing import move_to_region, save_item
from knowledge.items.vectors import item_vectors
from knowledge.models import Article, Document, KnowledgeBase, Region, ServiceItem
from knowledge.publishing import delete_document, withdraw
from knowledge.regions import ensure_region
from knowledge.search.index.indexing import is_behind
from tests.knowledge.items.exports import ROWS, as_csv, bring, counts, fields, item, row, table
from tests.knowledge.support import rule
from tests.support.library import make_key


def embedded(model_server):
    texts = [text for request in model_server.embedding_requests for text in request["input"]]
    model_server.embedding_requests.clear()
    return texts


def in_force():
    return sorted(Document.objects.in_force().values_list("item__code", flat=True))


def without(column, rows):
    return [{name: text for name, text in each.items() if name != column} for each in rows]


def test_next_month_updates_by_code_and_embeds_only_new_names(base, model_server):
    assert counts(bring(base)) == {"added": 3}
    assert in_force() == ["A1", "A2", "B1"] and item("B1").region.full_name == "测试市南山区"
    embedded(model_server)
    stamps = dict(ServiceItem.objects.values_list("code", "stamp"))
    assert bring(base).status == "unchanged"
    phone = item("A1").document.articles.get(clause="咨询电话")
    month = [row("A1", "老年卡申领", 咨询电话="0000-9"), row("A2", "高龄补贴申请"), ROWS[2], row("A3", "低保申请")]
    assert counts(bring(base, month)) == {"added": 1, "changed": 2, "unchanged": 1}
    assert sorted(embedded(model_server)) == ["低保申请", "高龄补贴申请"] and not is_behind()
    assert [record.text for record in phone.history.all()] == ["0000-9", "0000-1234"]
    assert [record.title for record in item("A2").document.history.all()] == ["高龄补贴申请", "高龄津贴申请"]
    assert [code for code, stamp in sorted(stamps.items()) if item(code).stamp != stamp] == ["A1", "A2"]


def test_an_empty_cell_removes_its_field_and_an_absent_column_does_not(base):
    bring(base, ROWS[:1])
    assert counts(bring(base, without("咨询电话", [row("A1", "老年卡申领", 受理条件="")]))) == {"changed": 1}
    assert "受理条件" not in fields("A1") and fields("A1")["咨询电话"] == "0000-1234"
    assert list(item_vectors([base.pk])) == [item("A1").pk]
    bring(base, ROWS[:1])
    assert next(iter(fields("A1"))) == "受理条件" and len(item_vectors([base.pk])[item("A1").pk]) == 1


def test_one_districts_export_never_touches_anothers(base):
    bring(base)
    assert counts(bring(base, ROWS[:1])) == {"unchanged": 1, "missing": 1} and len(in_force()) == 3
    bring(base, ROWS[:1], withdraw_missing=True)
    assert in_force() == ["A1", "B1"]
    shared = bring(base, [row("A1", "老年卡申领", "测试市西城区", 咨询电话="0000-7")], withdraw_missing=True)
    assert counts(shared) == {"added": 1} and "别的区划" in shared.warnings[0]
    assert counts(bring(base, ROWS[:1])) == {"unchanged": 1} and in_force() == ["A1", "A1", "B1"]


def test_an_item_moves_within_the_regions_that_an_export_covers(base):
    bring(base)
    assert counts(bring(base, [ROWS[0], row("A2", "高龄津贴申请", "南山区"), ROWS[2]])) == {
        "changed": 1,
        "unchanged": 2,
    }
    assert item("A2").region == item("B1").region


def test_with_no_regions_an_export_covers_its_agencies(base):
    rows = without("所属区划", [*ROWS[:2], row("C1", "营业执照", 实施主体="市监局")])
    bring(base, rows)
    assert counts(bring(base, rows[:1], withdraw_missing=True)) == {"unchanged": 1, "missing": 1}
    assert in_force() == ["A1", "C1"]


@pytest.mark.parametrize("bad", [row("A2", ""), row("1.2E+20", "高龄津贴申请"), row("A2", "高龄津贴申请", "440106")])
def test_an_item_whose_row_is_bad_is_not_missing(base, bad):
    bring(base)
    result = bring(base, [ROWS[0], bad], withdraw_missing=True)
    assert counts(result) == {"unchanged": 1} and "第 3 行" in result.warnings[0] and len(in_force()) == 3


def test_a_row_marked_as_stopped_counts_as_missing(base):
    bring(base, [each | {"事项状态": "在用"} for each in ROWS])
    result = bring(base, [ROWS[2] | {"事项状态": "已取消"}], withdraw_missing=True)
    assert counts(result) == {"missing": 1} and in_force() == ["A1", "A2"]


def test_a_code_that_lost_its_zeros_is_the_same_item(base):
    bring(base, [row("00123", "办卡")])
    assert counts(bring(base, [row("123", "办卡")])) == {"unchanged": 1}


def test_an_export_brings_back_what_an_export_withdrew_but_not_what_staff_did(base):
    bring(base)
    bring(base, ROWS[:1], withdraw_missing=True)
    withdraw(item("B1").document)
    result = bring(base)
    assert counts(result) == {"changed": 1, "unchanged": 2} and in_force() == ["A1", "A2"]
    assert "已被撤回" in result.warnings[0]


def test_staffs_edits_stand_until_the_export_changes_the_same_field(base):
    bring(base)
    edited = item("A1")
    edited.phrasings = "敬老卡"
    save_item(edited)
    move_to_region([edited], ensure_region("测试市"), None)
    for article in edited.document.articles.filter(clause__in=["咨询电话", "受理条件"]):
        article.text = "改过"
        save_article(article)
    assert bring(base).status == "unchanged"
    result = bring(base, [row("A1", "老年卡申领", 咨询电话="0000-9"), *ROWS[1:]])
    assert (fields("A1")["咨询电话"], fields("A1")["受理条件"]) == ("0000-9", "改过") and "冲突" in result.warnings[0]
    assert (item("A1").phrasings, item("A1").region.name) == ("敬老卡", "测试市")


def test_a_draft_import_changes_nothing_that_citizens_see(base):
    bring(base)
    month = [row("A1", "老年卡申领", 咨询电话="0000-9"), row("A3", "低保申请")]
    result = bring(base, month, as_draft=True, withdraw_missing=True)
    assert in_force() == ["A1", "A2", "B1"] and fields("A1")["咨询电话"] == "0000-1234"
    assert item("A3").document.status == "draft" and "发布员" in result.warnings[0]


def test_a_killed_import_shows_nothing_and_is_finished_by_the_next(base):
    with (
        patch("knowledge.items.importing.index_articles", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        bring(base)
    assert in_force() == []
    assert counts(bring(base)) == {"added": 3} and in_force() == ["A1", "A2", "B1"] and not is_behind()


def test_a_catalogue_with_no_codes_is_a_document_with_a_warning(base):
    result = bring(base, without("实施编码", ROWS))
    assert result.document and not result.items and "没有实施编码" in result.warnings[-1]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([row("", "护照办理"), row("", "签注")], "没有编码"),
        ([row("1.2E+20", "护照办理")], "Excel"),
        ([row("A1", "护照办理", "鼓楼区")], "有几个区划都叫"),
    ],
)
def test_a_catalogue_that_gives_no_item_is_a_document_with_a_warning(base, rows, cause):
    for path in ("南京市鼓楼区", "福州市鼓楼区"):
        ensure_region(path)
    result = bring(base, rows)
    assert result.published and not result.items and "护照办理" in result.document.articles.get().text
    assert "按普通文档" in result.warnings[-1] and cause in result.warnings[-1]
    assert bring(base, rows).status == "unchanged"


def test_beside_items_a_damaged_export_is_refused(base):
    bring(base)
    result = bring(base, [row("1.2E+20", "护照办理")])
    assert (result.status, in_force()) == ("failed", ["A1", "A2", "B1"])
    assert "Excel" in result.error


@pytest.fixture
def old_table(base):
    """As a release without service items stored it, with no digest."""
    document = import_incoming(base, Incoming(as_csv(table()), "目录.csv"), "", as_draft=False).document
    document.files.all().delete()
    return document


@pytest.mark.parametrize("remove", [withdraw, delete_document])
def test_a_catalogue_held_as_a_table_is_unchanged_until_staff_remove_it(base, old_table, remove):
    for options in ({"dry_run": True}, {"preview_items": True}, {}):
        result = bring(base, **options)
        assert (result.status, result.document, result.items) == ("unchanged", old_table, None)
        assert "撤回或删除" in result.warnings[0] and in_force() == [None]
    remove(old_table)
    result = bring(base)
    assert (counts(result), result.warnings, in_force()) == ({"added": 3}, [], ["A1", "A2", "B1"])
    assert bring(base).status == "unchanged"


@pytest.mark.parametrize(("name", "is_named"), [("目录.csv", True), ("目录.txt", True), ("目.csv", False)])
def test_a_changed_export_names_the_table_that_is_still_in_force(base, old_table, name, is_named):
    result = import_file(base, as_csv(table(ROWS[:2])), name)
    assert counts(result) == {"added": 2}
    assert [f"《目录》（编号 {old_table.pk}）" in each for each in result.warnings] == [True] * is_named


def test_a_document_is_no_version_of_an_item(base):
    bring(base, [row("A1", "测试市居住证管理办法")])
    assert import_file(base, rule(), "办法.md").published


def test_a_dry_run_reports_the_same_and_stores_nothing(base, tmp_path, capsys, settings, model_server):
    def run(*options):
        call_command("import_documents", tmp_path, "--knowledge-base=new", "--json", *options)
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    (tmp_path / "1.csv").write_bytes(as_csv(table()))
    (tmp_path / "2.md").write_bytes(rule())
    files = set(Path(settings.HOME, "uploads").rglob("*"))
    dry = run("--dry-run")
    assert not any(model.objects.exists() for model in (Document, Article, Region)) and not Document.history.exists()
    assert KnowledgeBase.objects.count() == 1 and not embedded(model_server)
    assert set(Path(settings.HOME, "uploads").rglob("*")) == files
    real = run()
    assert dry == [line | {"published": False, "document_id": None} for line in real]
    assert real[0]["items"] == {"added": 3, "changed": 0, "unchanged": 0, "missing": 0} and "items" not in real[1]
    assert [line["published"] for line in real] == [True, True]
    (tmp_path / "1.csv").write_bytes(as_csv(table(ROWS[:1])))
    assert [line["status"] for line in run("--dry-run", "--withdraw-missing")] == ["imported", "unchanged"]
    assert item("A2").document.is_in_force
    call_command("import_documents", tmp_path, "--knowledge-base=new", "--withdraw-missing")
    assert "缺少：A2 东湖区 高龄津贴申请" in capsys.readouterr().out and not item("A2").document.is_in_force


def test_the_api_imports_lists_and_places_items(http, base, worker):
    url, key = "/api/v1/knowledge-bases/rules/documents", make_key(can_manage=True)

    def upload(rows, **form):
        return http.post(url, files={"file": ("目录.csv", as_csv(table(rows)))}, data=form, headers=key).json()

    assert upload(ROWS, dry_run="true")["items"]["added"] == 3 and not in_force()
    assert upload(ROWS)["status"] == "imported"
    assert upload(ROWS[:1], withdraw_missing="true")["items"]["missing"] == 1 and in_force() == ["A1", "B1"]
    assert http.get(url, headers=key).json()["count"] == 0
    first = http.get(url, params={"kind": "items"}, headers=key).json()["documents"][0]
    assert (first["code"], first["region"]) == ("A1", "东湖区")
    own = f"/api/v1/documents/{first['id']}"
    assert http.patch(own, json={"region": "南山"}, headers=key).json()["region"] == "南山区"
    for refused in ({"region": "火星"}, {"version_of": item("B1").pk}):
        assert http.patch(own, json=refused, headers=key).status_code == 422


def test_the_demos_catalogue_imports_cleanly(base):
    [path] = govqa.demo.FOLDER.glob("*/*事项目录.csv")
    result = import_file(base, path.read_bytes(), path.name)
    assert (counts(result), result.warnings, Region.objects.count()) == ({"added": 14}, [], 4)
