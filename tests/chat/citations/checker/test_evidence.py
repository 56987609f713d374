import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.citations.checker import Checker
from chat.citations.findings import Passage, Reason, Verdict
from tests.chat.citations.checker.passages import GUIDE, STATUTE, words


def test_only_the_clauses_drawn_on_are_highlighted():
    finding = Checker(STATUTE).check("个人养犬的，要向居住地派出所申请登记。")
    assert words(STATUTE, finding.evidence) == ["个人养犬的", "向居住地公安派出所申请登记"]


def test_a_claim_may_need_two_passages():
    finding = Checker(STATUTE).check("养犬人可以委托他人办理年检，遗弃犬只的会被罚款200元以下。")
    assert finding.verdict is Verdict.SUPPORTED
    assert words(STATUTE, finding.evidence) == ["养犬人可以委托他人办理年检", "遗弃犬只的，处二百元以下罚款"]


@pytest.mark.parametrize("opening", ["", "根据《青禾市养犬管理办法》第十条的规定，"])
def test_a_whole_provision_word_for_word_is_a_quotation(opening):
    finding = Checker(STATUTE).check(f"{opening}养犬人不得携犬进入商场，但是导盲犬除外。")
    assert finding.reason is Reason.QUOTATION
    assert words(STATUTE, finding.evidence) == ["养犬人不得携犬进入商场，但是导盲犬除外"]


@pytest.mark.parametrize(
    ("source", "claim"),
    [
        ("不得携犬进入商场。", "携犬进入商场。"),
        ("可以携犬进入商场。", "不可以携犬进入商场。"),
        ("经批准的，可以延期。", "可以延期。"),
        ("不得携犬进入商场，但是导盲犬除外。", "不得携犬进入商场。"),
        ("不得携犬进入商场。但是，导盲犬除外。", "不得携犬进入商场。"),
        ("工本费为1.5元。", "工本费为15元。"),
    ],
)
def test_words_cut_from_what_qualifies_them_are_no_quotation(source, claim):
    assert Checker([Passage("办法", "第一条", source)]).check(claim).reason is not Reason.QUOTATION


def rule(document, text):
    return Passage(document, "第三条", text)


FIFTEEN = rule("甲办法", "申请人应当在15日内提交补正材料。")


def test_a_hint_breaks_a_tie_and_proves_nothing():
    same = Checker([FIFTEEN, rule("乙办法", FIFTEEN.text)])
    assert [same.check(FIFTEEN.text, hints=[hint]).evidence[0].source for hint in (1, 2, 99)] == [1, 2, 1]
    assert same.check("申请人应当在20日内提交补正材料。", hints=[1]).verdict is Verdict.CONFLICT


@pytest.mark.parametrize(
    ("first", "second", "claim"),
    [
        (FIFTEEN, rule("乙办法", "申请人应当在30日内提交补正材料。"), "补正材料要在15天内提交。"),
        (
            rule("甲办法", "居住证可以委托他人代领。"),
            rule("乙办法", "居住证不得委托他人代领。"),
            "居住证可以请别人代领。",
        ),
        (
            rule("甲办法", "补领居住证，收取工本费20元。"),
            rule("乙办法", "补领居住证，免收工本费。"),
            "补领居住证的工本费是20元。",
        ),
        (GUIDE[0], Passage("居住证办理须知", "办理时限", "10个工作日"), "居住证的办理时限是15个工作日。"),
    ],
)
def test_another_document_that_settles_the_point_differently_is_reported(first, second, claim):
    finding = Checker([first, second]).check(claim, hints=[1])
    assert finding.verdict is Verdict.SUPPORTED
    assert ([e.source for e in finding.evidence], [e.source for e in finding.disagreeing]) == ([1], [2])


@pytest.mark.parametrize(
    "other",
    [
        rule("乙办法", "申请人应当在十五天内提交补正材料。"),
        rule("乙办法", "登记机关应当在30日内作出决定。"),
        rule("乙办法", "居住在境外的，申请人应当在30日内提交补正材料。"),
        rule("甲办法", "申请人应当在30日内提交补正材料。"),
    ],
)
def test_the_same_figure_another_point_or_the_same_document_is_no_disagreement(other):
    finding = Checker([FIFTEEN, other]).check(FIFTEEN.text)
    assert (finding.verdict, finding.disagreeing) == (Verdict.SUPPORTED, ())


def test_another_citys_rule_is_no_disagreement_when_the_city_was_asked_about():
    passages = [rule("杭州市居住证办法", FIFTEEN.text), rule("宁波市居住证办法", "申请人应当在30日内提交补正材料。")]
    checker = Checker(passages, "杭州的居住证材料多久要补齐")
    assert checker.check("补正材料要在15天内提交。").disagreeing == ()
    assert checker.check("杭州的补正材料要在30天内提交。").verdict is not Verdict.SUPPORTED


def test_the_right_row_is_found_among_fifty_long_passages():
    filler = "".join(f"第{number}号窗口负责受理第{number}类事项。\n" for number in range(900))
    passages = [Passage(f"文件{number}", "", filler) for number in range(49)]
    passages.append(Passage("收费办法", "", f"{filler}补领养犬证的，收取工本费20元。"))
    checker = Checker(passages)
    assert words(passages, checker.check("补领养犬证要交20元工本费。").evidence) == ["补领养犬证的，收取工本费20元"]
    assert checker.check("补领养犬证要交30元工本费。").reason is Reason.NUMBER


def test_a_claim_too_long_to_read_is_never_supported_nor_shown_with_a_fee():
    assert Checker(STATUTE).check("养犬人可以委托他人办理年检，" * 1400).reason is Reason.UNCONFIRMED
    assert Checker(STATUTE).check("天气真好，" * 3000 + "门票50元").reason is Reason.INVENTED_FIGURE


def test_without_passages_nothing_is_supported():
    assert Checker([]).check("养犬人可以委托他人办理年检。").reason is Reason.NO_BASIS


PIECES = "不 不得 可以 应当 只有 除 外 除外 之一 或者 且 的 ， ； ： 。 \n | （一） 15日"
PIECES += " 内 免费 20元 至 公安机关 法院 向 由 登记 材料 《办法》 第三条 您 not"
TEXT = st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=2), max_size=20).map("".join)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.builds(Passage, TEXT, TEXT, TEXT), max_size=3), TEXT, TEXT, TEXT)
def test_any_input_gives_a_sound_finding_whatever_was_checked_before(passages, question, claim, lead_in):
    finding = Checker(passages, question).check(claim, lead_in)
    used = Checker(passages, question)
    used.check(lead_in, claim)
    assert used.check(claim, lead_in) == finding
    assert bool(finding.evidence) == (finding.reason not in (Reason.NO_BASIS, Reason.INVENTED_FIGURE))
    for span in finding.evidence + finding.disagreeing:
        assert 0 <= span.start < span.end <= len(passages[span.source - 1].text)
