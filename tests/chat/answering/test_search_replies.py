"""What search says besides its hits, in an app with no items."""

import html
import re

from chat.models import Citation
from knowledge.models import Article
from tests.support.library import make_document

ROWS = [
    f"网点名称：{name}支行；所在区：{district}；电话：0000-{n}"
    for n, (name, district) in enumerate(zip("甲乙丙丁", ["东湖区", "西山区"] * 2, strict=True))
]


def test_chosen_rows_are_the_passage_and_stay_current_until_their_table_changes(ask, http):
    table = "\n".join(ROWS)
    make_document("社保卡网点一览表", {"网点": table})
    result = ask("西山区有哪些社保卡网点")
    assert [row in result["sources"][0]["text"] for row in ROWS] == [False, True, False, True]
    assert "符合“西山区”" in result["answer"]
    last_badge = html.unescape(re.findall(r'href="([^"]+words=[^"]+)"', result["html"])[-1])
    marked = "".join(re.findall(r"<mark[^>]*>([^<]*)", http.get(last_badge).text))
    assert "丁支行" in marked
    assert "乙支行" not in marked
    assert not Citation.objects.get().is_outdated
    Article.objects.filter(clause="网点").update(text=table.replace("0000-3", "0000-9"))
    assert Citation.objects.get().is_outdated


def test_a_vague_question_gets_one_menu_of_whole_questions(ask):
    make_document("测试市护照办理指南", {"申请材料": "申请护照应当提交居民身份证和照片。"})
    make_document("测试市图书证办理指南", {"申请材料": "办理图书证应当提交学生证。"})
    menu = ask("需要带什么材料")
    assert (menu["outcome"], menu["sources"]) == ("clarify", [])
    more = {"conversation_id": menu["conversation_id"]}
    assert ask("需要带什么材料", **more)["outcome"] != "clarify"
    number = next(n for n, option in enumerate(menu["options"], 1) if "图书证" in option["label"])
    assert ask(str(number), **more)["sources"][0]["document"] == "测试市图书证办理指南"


def test_more_is_what_has_not_been_cited(ask):
    first = ask("居住证多久签注一次？")
    more = ask("详细一点", conversation_id=first["conversation_id"])
    assert {source["clause"] for source in more["sources"]} - {source["clause"] for source in first["sources"]}
