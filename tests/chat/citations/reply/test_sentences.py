from dataclasses import replace

import pytest

from chat.citations.findings import Passage, Verdict
from chat.citations.pieces import Grounds, Marker
from chat.citations.verify import verify
from tests.chat.citations.support import (
    ADVICE,
    APP,
    DEADLINE,
    GROUNDS,
    ORANGE,
    RESIDENCE,
    RULES,
    WEB,
    WRONG_DEADLINE,
    blue,
    shown,
    text,
)


def spans(answer):
    return [answer[claim.start : claim.end] for claim in verify(answer, GROUNDS).claims]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("建议带伞。建议早去！", ["建议带伞。", "建议早去！"]),
        ("建议记住“带伞。早去。”这句话不难记。", ["建议记住“带伞。早去。”", "这句话不难记。"]),
        ("建议记住“带伞。”，然后出门。", ["建议记住“带伞。”，然后出门。"]),
        ("建议带伞（雨天。）。建议早去", ["建议带伞（雨天。）。", "建议早去"]),
        ("1. 建议带伞\n2、建议早去；\n（三）建议坐车", ["建议带伞", "建议早去；", "建议坐车"]),
        ("3.5元的票建议留着。", ["3.5元的票建议留着。"]),
        ("Ask Dr. Li, e.g. by post. It is 3.5 km away.", ["Ask Dr. Li, e.g. by post.", "It is 3.5 km away."]),
        ("😀\x00建议带伞。\r\n\ud800建议早去。", ["😀\x00建议带伞。", "建议早去。"]),
        ("<think>想。</think>建议带伞 [[AI建议]]。建议早去。[[AI建议]]", ["建议带伞", "建议早去。"]),
        ("您好！\n## 办理条件\n建议带伞。\n您还想了解什么？希望对您有帮助！", ["建议带伞。"]),
    ],
)
def test_claims_lie_at_their_offsets(answer, expected):
    assert spans(answer) == expected


@pytest.mark.parametrize(
    ("marked", "grade"),
    [
        ("{}。", Marker.MISSING),
        (f"{{}} [[知识库:{RULES}:第四条]]。", Marker.RIGHT),
        (f"{{}}。[[知识库:{RULES}]]", Marker.RIGHT),
        ("{}[[ 知识库：《居住证办法》：第4条 ]]。", Marker.RIGHT),
        ("{}【知识库:《居住证管理办法》第四条】。", Marker.RIGHT),
        (f"{{}}[[知识库:{RULES}:第四条]。\n", Marker.RIGHT),
        ("{}【来源1】。", Marker.RIGHT),
        ("{}（来源 1）。", Marker.RIGHT),
        ("根据【来源1】，{}。", Marker.RIGHT),
        ("{}【来源3】。", Marker.WRONG),
        ("{}【来源1、99】。", Marker.WRONG),
        (f"{{}} [[知识库:{RULES}:第九十条]]。", Marker.WRONG),
        ("{} [[知识库:不存在的条例]]。", Marker.WRONG),
        ("{} [[AI建议]]。", Marker.WRONG),
    ],
)
def test_the_server_decides_the_marker_and_grades_the_models(marked, grade):
    answer = marked.format(RESIDENCE)
    assert shown(answer) == f"{RESIDENCE}{blue('第四条')}。"
    assert [claim.marker for claim in verify(answer, GROUNDS).claims] == [grade]


def test_each_sentence_names_its_own_passage():
    answer = f"{DEADLINE}【来源3】。{RESIDENCE}【来源1】。"
    assert shown(answer) == f"{DEADLINE}{blue('第六条')}。{RESIDENCE}{blue('第四条')}。"


def test_a_marker_on_another_point_gives_way_to_the_passage_that_agrees():
    assert shown(f"{DEADLINE}【来源1】。") == f"{DEADLINE}{blue('第六条')}。"


def test_a_conflict_with_the_marked_passage_is_not_excused_by_another():
    grounds = Grounds("", (Passage("乙办法", "", f"{WRONG_DEADLINE}。"), Passage("甲办法", "", f"{DEADLINE}。")))
    assert shown(f"{DEADLINE} [[知识库:乙办法]]。", grounds) == f"{WRONG_DEADLINE} [[知识库:乙办法]]。"


@pytest.mark.parametrize("ending", ["证据", "票据", "依据", "数据"])
def test_a_word_before_a_marker_is_not_taken_for_an_attribution(ending):
    assert shown(f"建议保留{ending} [[AI建议]]。") == f"建议保留{ending}{ORANGE}。"


def test_advice_is_orange_whatever_the_model_marked_and_greetings_are_bare():
    answer = f"您好！{ADVICE}{blue('第四条')}。如有其他问题，欢迎继续咨询。"
    assert shown(answer) == f"您好！{ADVICE}{ORANGE}。如有其他问题，欢迎继续咨询。"


def test_a_conflict_gives_way_to_the_sources_words_once():
    result = verify(f"{WRONG_DEADLINE}。{WRONG_DEADLINE}。{DEADLINE}。", GROUNDS)
    assert [(piece.text, piece.verbatim) for piece in result.pieces] == [(DEADLINE, True)]
    first = result.claims[0]
    assert (first.finding.verdict, first.shown, first.replacement) == (Verdict.CONFLICT, False, f"{DEADLINE}。")


def test_words_that_the_model_has_quoted_are_not_quoted_again():
    assert shown(f"{DEADLINE}。{WRONG_DEADLINE}。") == f"{DEADLINE}{blue('第六条')}。"


@pytest.mark.parametrize(
    "smuggler",
    [
        "加急服务费为500元。",
        "## 加急服务费500元",
        "**加急服务费500元**",
        "您好，加急服务费500元！",
        "您知道加急服务费是500元吗？",
        "```\n加急服务费500元\n```",
        "加急服务费500元，说明如下：",
        "| 项目 | 加急服务费500元 |\n|---|---|\n| 建议 | 带伞 |",
        "AI建议：加急服务费500元。",
    ],
)
def test_an_invented_fee_is_never_shown(smuggler):
    answer = shown(f"{RESIDENCE}。\n\n{smuggler}\n\n{ADVICE}。")
    assert "500" not in answer
    assert RESIDENCE in answer


@pytest.mark.parametrize(
    "smuggler",
    [
        "## 必须由配偶陪同",
        "## 居住证全国通用",
        "您好，必须由配偶陪同！",
        "您知道要由配偶陪同吗？",
        "请到民政局提交以下材料：",
    ],
)
def test_a_rule_in_disguise_is_a_claim(smuggler):
    assert verify(f"{smuggler}\n- {ADVICE}", GROUNDS).claims[0].start < len(smuggler)


@pytest.mark.parametrize("name", ["《外来人员条例》", f"《{RULES}》第九十条", "第九十条"])
def test_an_invented_document_or_clause_is_never_shown(name):
    for answer in (f"根据{name}，{RESIDENCE}。", f"建议您读一读{name}。", f"## {name}\n{ADVICE}。"):
        assert name not in shown(answer)


def test_only_real_apps_are_recommended():
    result = verify("建议使用[[推荐应用:社保助手:shebao]]查一查。也可以使用[[推荐应用:捏造:fake]]。", GROUNDS)
    assert [(piece.text, piece.apps) for piece in result.pieces[:1]] == [("建议使用社保助手查一查", (APP,))]
    assert "捏造" not in text(result.pieces)


def test_a_marker_after_the_stop_stays_with_its_sentence():
    answer = f"{RESIDENCE}{blue('第四条')}。[[推荐应用:社保助手:shebao]]{ADVICE}。"
    assert shown(answer) == f"{answer[:-1]}{ORANGE}。"


@pytest.mark.parametrize(
    "own_list",
    [
        "\n\n> **来源说明**\n>\n> **知识库引用：**\n> - 【[捏造](/a)】第一条\n>\n> **AI建议：**\n> - 捏造",
        "\n\n### 参考资料\n1. 捏造\n2. 捏造",
        "\n\n---\n## 信息来源\n[1] **捏造**\n   链接：https://evil.example",
        "\n\n[1] **捏造**\n链接：https://evil.example",
        "\nSources:\n捏造",
        "来源：捏造。",
        f"\n**法律依据**：《{RULES}》第四条。",
        "\n（资料来源：捏造）",
    ],
)
def test_the_models_own_source_list_is_dropped(own_list):
    assert shown(f"{RESIDENCE}。{own_list}\n\n{ADVICE}。") == f"{RESIDENCE}{blue('第四条')}。\n\n{ADVICE}{ORANGE}。"


def test_a_web_summary_holds_only_what_the_pages_support():
    answer = f"## 搜索结果总结\n您好！{RESIDENCE}【来源2】。{ADVICE}。{WRONG_DEADLINE}。\n## 建议\n{ADVICE}。"
    assert shown(answer, WEB) == f"{RESIDENCE}【来源1】。{DEADLINE}【来源3】。"


@pytest.mark.parametrize("opening", ["### 一、办理条件 📋", "好的，关于居住证，具体如下：", "您是问居住证，还是护照？"])
def test_words_that_state_nothing_are_no_claim(opening):
    assert spans(f"{opening}\n- {RESIDENCE}") == [RESIDENCE]


def test_an_app_offered_after_a_colon_is_kept():
    assert shown("您可以试试：[[推荐应用:社保助手:shebao]]") == "您可以试试： [[推荐应用:社保助手:shebao]]"


def test_a_sentence_that_only_refers_to_an_app_is_green_alone():
    (piece,) = verify("如果还想了解社保卡，可以使用[[推荐应用:社保助手:shebao]]。", GROUNDS).pieces
    assert (piece.apps, piece.advice) == ((APP,), False)
    (piece,) = verify("社保卡全国通用，可以使用[[推荐应用:社保助手:shebao]]。", GROUNDS).pieces
    assert (piece.apps, piece.advice) == ((APP,), True)


@pytest.mark.parametrize("greeting", ["您好😀！", "👋 您好！", "祝您生活愉快❤️"])
def test_an_emoji_does_not_make_a_greeting_a_claim(greeting):
    assert (shown(greeting), verify(greeting, GROUNDS).claims) == (greeting, [])


@pytest.mark.parametrize(
    "advice",
    [
        "如有疑问，建议拨打12345热线",
        "遇到危险请拨打110或120",
        "可以拨打12333或12348免费咨询",
        "建议在“交管12123”App上查询",
    ],
)
def test_advice_may_name_the_public_hotline_and_emergency_numbers(advice):
    assert shown(f"{advice}。") == f"{advice}{ORANGE}。"


@pytest.mark.parametrize("number", ["12399", "0571-12345", "123456", "12345或88881234"])
def test_any_other_number_needs_a_source(number):
    assert shown(f"如有疑问，建议拨打{number}。") == ""


def test_advice_names_only_the_lines_and_apps_on_the_list():
    grounds = replace(GROUNDS, contacts=("0571-88881234", "示例通"))
    for advice in ("建议拨打0571-88881234", "建议在“示例通”小程序上查询"):
        assert (shown(f"{advice}。"), shown(f"{advice}。", grounds)) == ("", f"{advice}{ORANGE}。")
    assert shown("建议拨打12333。", grounds) == ""


@pytest.mark.parametrize(
    "named",
    ["《示例市养犬管理条例》第2条之1", "《示例市养犬管理条例（2019年）》第二条之一", "《养犬管理条例》第２条之一"],
)
def test_a_law_and_article_are_known_in_any_spelling(named):
    passage = Passage("示例市养犬管理条例", "第二条之一", "养犬人应当每年为犬只接种狂犬病疫苗。")
    marker = "[[知识库:示例市养犬管理条例（2019年）:第2条之1]]"
    grounds = Grounds("养狗要打疫苗吗", (passage,))
    (claim,) = verify(f"根据{named}，养犬人应当每年为犬只接种狂犬病疫苗{marker}。", grounds).claims
    assert (claim.finding.verdict, claim.marker) == ("supported", "right")
    (claim,) = verify(f"根据{named[:-2]}，养犬人应当每年为犬只接种狂犬病疫苗。", grounds).claims
    assert claim.finding.reason == "reference"
