from io import StringIO

import pytest
from django.contrib.auth.models import Permission, User
from django.core.management import CommandError, call_command

from knowledge.models import Department, GlossaryEntry
from tests.support.library import PERMIT_TITLE, make_document

PAGE, GLOSSARY = "/admin/knowledge/searchtest/", "/admin/knowledge/glossaryentry/"


@pytest.fixture
def base(service):
    return make_document().knowledge_base


@pytest.fixture
def editor(client, base):
    user = User.objects.create_user("editor", is_staff=True)
    names = ["view_document", "add_glossaryentry", "view_glossaryentry"]
    user.user_permissions.set(Permission.objects.filter(codename__in=names))
    base.department = Department.objects.create(name="公安局")
    base.save()
    base.department.members.add(user)
    client.force_login(user)
    return user


def test_the_test_page_shows_what_was_found_and_why(client, editor):
    make_document("<img src=x>办法", {"第一条": "居住证<script>丢失</script>的，应当补领。"})
    page = client.get(PAGE, {"question": "居住证丢了"}).text
    assert all(words in page for words in ["回答会依据", "丢了 → 丢失", "关键词 1.00", "&lt;img src=x&gt;办法 第一条"])
    assert "<script>丢失" not in page
    assert "没有找到相关规定" in client.get(PAGE, {"question": "今天天气怎么样"}).text
    assert PAGE in client.get("/admin/").text


def test_the_test_page_keeps_to_the_editors_department(client, editor):
    theirs = make_document("内部规程", {"第一条": "居住证内部口令是青鸟。"}, base="secret").knowledge_base
    for extra in [{}, {"knowledge_bases": theirs.pk}]:
        page = client.get(PAGE, {"question": "居住证内部口令", **extra}).text
        assert "青鸟" not in page
        assert "secret" not in page
    editor.user_permissions.clear()
    assert client.get(PAGE).status_code == 403
    client.logout()
    assert client.get(PAGE).status_code == 302


def test_an_editor_adds_glossary_entries_only_to_their_own_knowledge_bases(client, editor, base):
    theirs = make_document(base="other").knowledge_base
    for choice in ["", theirs.pk, base.pk]:
        client.post(f"{GLOSSARY}add/", {"everyday": "小蓝本", "official": "居住证", "knowledge_base": choice})
    assert [entry.knowledge_base for entry in GlossaryEntry.objects.all()] == [base]


def evaluate(path, text, encoding="utf-8"):
    path.write_text(text, encoding=encoding)
    out = StringIO()
    call_command("evaluate", str(path), "--knowledge-base", "permits", stdout=out, stderr=StringIO())
    return out.getvalue()


def test_evaluate_measures_a_sheet_however_it_was_saved(base, tmp_path):
    clean = f"问题,文档,条款\n居住证咋签注,{PERMIT_TITLE},第五条\n龘龘,{PERMIT_TITLE},第二条\n今天天气怎么样,,\n"
    rows = ["测试表", "", "条款\t Question\t文档", f"5\t居住证咋签注\t《{PERMIT_TITLE}》", "\t\t"]
    messy = "\n".join([*rows, f"第2条\t龘龘\t{PERMIT_TITLE}", "\t今天天气怎么样"])
    report = evaluate(tmp_path / "clean.csv", clean)
    assert "只用关键词：recall@10 0.500，MRR@10 0.500" in report
    assert "回答的依据里有预期条文：1/2\n  未做到：龘龘\n应当拒答的问题已拒答：1/1" in report
    assert evaluate(tmp_path / "messy.txt", messy, "gb18030") == report


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("甲,乙\n1,2", "没有找到表头"),
        ("问题,文档\n签注,别的办法", "第 2 行：知识库里没有现行有效的《别的办法》"),
        (f"问题,文档,条款\n\n签注,{PERMIT_TITLE},第五条、第九条", "第 3 行.*没有“第九条”"),
        ("PK garbage", "无法读取表格"),
    ],
)
def test_evaluate_names_what_is_wrong_with_a_sheet(base, tmp_path, text, message):
    with pytest.raises(CommandError, match=message):
        evaluate(tmp_path / "sheet.csv", text)
