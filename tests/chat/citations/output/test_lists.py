from dataclasses import replace

import markdown
import pytest

from chat.citations.findings import Evidence, Passage
from chat.citations.output.composing import Composer
from chat.citations.pieces import Grounds
from chat.citations.screening import Screen
from tests.chat.citations.support import (
    ADVICE,
    DEADLINE,
    GROUNDS,
    MATERIALS,
    MATERIALS_LEAD,
    NOTE,
    ORANGE,
    RESIDENCE,
    WRONG_DEADLINE,
    blue,
    shown,
    stream,
    text,
)

CARD, PHOTO, LEASE = MATERIALS
FEE = "加急服务费为500元"
FEES = " [[知识库:示例市证件收费指南:收费标准]]"


def test_a_list_is_renumbered_around_a_dropped_item_and_keeps_a_replaced_one():
    answer = f"1. {RESIDENCE}。\n2. {FEE}。\n3. **办理时限**：{WRONG_DEADLINE}。\n4. {ADVICE}。"
    assert shown(answer).removesuffix(NOTE).split("\n") == [
        f"1. {RESIDENCE}{blue('第四条')}。",
        f"2. **办理时限**：{DEADLINE}{blue('第六条')}。",
        f"3. {ADVICE}{ORANGE}。",
    ]


@pytest.mark.parametrize("bullets", [("（一）", "（二）", "（三）"), ("① ", "② ", "③ ")])
def test_chinese_numbering_closes_up_too(bullets):
    answer = "{}{RESIDENCE}。\n{}{FEE}。\n{}{ADVICE}。".format(*bullets, RESIDENCE=RESIDENCE, FEE=FEE, ADVICE=ADVICE)
    assert shown(answer).endswith(f"\n{bullets[1]}{ADVICE}{ORANGE}。{NOTE}")


def test_lists_nest_and_end_as_markdown_needs():
    answer = f"具体如下：\n1. **办理条件**\n  - {RESIDENCE}\n2. **温馨提示**\n  - {ADVICE}\n{DEADLINE}。"
    html = markdown.markdown(shown(answer))
    assert (html.count("<ol>"), html.count("<ul>"), html.count("<li>")) == (1, 2, 4)
    assert f"</ol>\n<p>{DEADLINE}" in html


@pytest.mark.parametrize(
    "section",
    [
        f"## 费用\n{FEE}。",
        f"**费用**\n{FEE}。",
        f"费用如下：\n- {FEE}",
        f"1. **费用**\n   - {FEE}",
        "费用如下：\n| 项目 | 金额 |\n|---|---|\n| 加急服务费 | 500元 |",
    ],
)
@pytest.mark.parametrize("ending", ["", "\n\n希望对您有帮助！"])
def test_nothing_is_left_dangling(section, ending):
    assert shown(f"{RESIDENCE}。\n\n{section}{ending}") == f"{RESIDENCE}{blue('第四条')}。{ending}{NOTE}"


@pytest.mark.parametrize(
    "items",
    [
        [CARD, "单位盖章的介绍信", PHOTO],
        ["单位盖章的介绍信", CARD],
        [CARD, FEE, LEASE],
        [CARD, PHOTO],
        list(MATERIALS),
    ],
)
@pytest.mark.parametrize("lead_in", [f"{MATERIALS_LEAD}：", "需要以下材料：", "### 所需材料"])
def test_a_list_of_materials_is_always_whole(lead_in, items):
    answer = shown("\n".join([lead_in, *(f"{number}. {item}" for number, item in enumerate(items, 1)), ADVICE]))
    assert [answer.count(material) for material in MATERIALS] == [1, 1, 1]
    assert "介绍信" not in answer
    assert "500" not in answer
    assert answer.endswith(f"\n\n{ADVICE}{ORANGE}")


@pytest.mark.parametrize("cut", ["\n", f"\n1. {CARD}\n2. 近期"])
def test_a_list_that_is_cut_off_is_completed(cut):
    _, pieces, _ = stream([f"{MATERIALS_LEAD}：{cut}"], cut_off=True)
    assert [text(pieces).count(words) for words in (MATERIALS_LEAD, *MATERIALS)] == [1, 1, 1, 1]


def test_confirmed_items_stream_one_by_one():
    _, _, released = stream([f"{MATERIALS_LEAD}：\n1. {CARD}\n", f"2. {PHOTO}\n"])
    assert released[1].endswith(f"1. {CARD}{blue('第五条')}")


@pytest.mark.parametrize("second", ["- 单位盖章的介绍信", ""])
def test_materials_listed_within_one_sentence_are_quoted_whole(second):
    provision = f"申领居住证应当提交{CARD}、{PHOTO}以及{LEASE}"
    answer = shown(f"所需材料：\n- {CARD}\n{second}", Grounds("", (Passage("办法", "", f"{provision}。"),)))
    assert provision in answer
    assert "介绍信" not in answer


def test_a_shortened_list_says_so_when_no_source_has_the_whole():
    answer = shown(f"所需材料：\n- 一把雨伞\n- {FEE}")
    assert "500" not in answer
    assert "已略去" in answer


def test_a_table_keeps_its_shape():
    answer = "| 事项 | 费用 |\n|:--|--:|\n| 补领居住证 | 50元 |\n| 加急刻章 | 999元 |\n| 换领护照 | 120元 |"
    assert shown(answer).removesuffix(NOTE).split("\n") == [
        "| 事项 | 费用 |",
        "| --- | --- |",
        f"| 补领居住证 | 20元{FEES} |",
        f"| 换领护照 | 120元{FEES} |",
    ]


def test_a_sentence_of_the_source_fits_into_a_row():
    rows = shown(f"| 事项 | 时限 | 备注 |\n|---|---|---|\n| 居住证 | {WRONG_DEADLINE} | |").split("\n")
    assert rows[2] == f"| 居住证 | {DEADLINE}{blue('第六条')} | — |"


def test_sources_that_disagree_are_both_shown():
    grounds = replace(GROUNDS, passages=(*GROUNDS.passages, Passage("乙办法", "", f"{WRONG_DEADLINE}。")))
    [(statement, finding)] = Screen(grounds).feed(f"{DEADLINE}。\n")
    finding = replace(finding, disagreeing=(Evidence(5, 0, len(WRONG_DEADLINE)),))
    assert text(Composer(grounds).add(statement, finding), grounds) == (
        f"{DEADLINE}{blue('第六条')}。另一份资料的规定不同：{WRONG_DEADLINE} [[知识库:乙办法]]。"
    )


@pytest.mark.parametrize("lead_in", ["加急服务费为500元，需要以下材料：", "下列东西任选一样即可："])
def test_a_refused_lead_in_gives_way_to_the_sources_list(lead_in):
    answer = shown(f"{lead_in}\n1. {CARD}\n2. 一把雨伞")
    assert [answer.count(words) for words in (MATERIALS_LEAD, *MATERIALS)] == [1, 1, 1, 1]
    assert answer.startswith(MATERIALS_LEAD)
    assert "雨伞" not in answer


def test_a_table_of_materials_is_completed_and_renumbered():
    answer = f"| 序号 | 材料 |\n|---|---|\n| 1 | 单位盖章的介绍信 |\n| 2 | {CARD} |\n| 3 | {PHOTO} |"
    assert shown(answer).split("\n") == [
        "| 序号 | 材料 |",
        "| --- | --- |",
        *(f"| {number} | {material}{blue('第五条')} |" for number, material in enumerate(MATERIALS, 1)),
    ]


def test_one_sentence_that_gives_part_of_a_checklist_is_followed_by_all_of_it():
    answer = shown(f"申领居住证应当提交{CARD}、{PHOTO}。{ADVICE}。")
    assert GROUNDS.passages[1].text.replace("\n", "").rstrip("。") in answer
    assert "\n" not in answer


def completed(source, answer="申领应当提交下列材料：\n1. 身份证\n2. 近期照片"):
    return shown(answer, Grounds("要带什么", (Passage("停车证办法", "材料", source),)))


def test_a_list_is_not_completed_with_items_whose_condition_stands_above_them():
    by_proxy = "（三）委托代办的，还应提供：\n1.委托书；\n2.代办人证件；"
    answer = completed(f"申领应当提交下列材料：\n（一）身份证；\n（二）近期照片；\n{by_proxy}\n（四）申请表。")
    assert "3. 申请表" in answer
    assert "委托书" not in answer


def test_an_added_item_keeps_its_own_condition():
    answer = completed("申领应当提交下列材料：\n（一）身份证；\n（二）近期照片；\n（三）委托代办的，提供委托书。")
    assert "3. 委托代办的，提供委托书" in answer


def test_the_other_cases_are_not_added_once_the_askers_is_given():
    cases = "（二）租房的，提供租赁合同；\n（三）住宿舍的，提供住宿证明；\n（四）有自有住房的，提供房产证。"
    answer = completed(
        f"申领应当提交下列材料：\n（一）身份证；\n{cases}", "申领应当提交下列材料：\n1. 身份证\n2. 租房的，提供租赁合同"
    )
    assert "租赁合同" in answer
    assert "住宿证明" not in answer
