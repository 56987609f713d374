"""Each kind of claim, through verify: what is found, and what the citizen then sees."""

import re
from importlib.resources import files

import pytest

from chat.citations.findings import Passage
from chat.citations.output.sense import LEFT_OUT, PROVISO_LEFT_OUT
from chat.citations.pieces import Grounds
from chat.citations.verify import verify
from chat.citations.writing import source_list
from tests.chat.citations.support import stream, text

TITLE = "示例市居住证管理办法"
STAY = "在本市居住半年以上，并且有合法稳定就业的，可以申领居住证"
ISSUE = "材料齐全的，公安机关应当自受理之日起十五日内发放居住证"
FIRST_IS_FREE = "首次申领居住证和办理签注不收费"
PERMIT = (
    Passage(TITLE, "第二条", f"{STAY}。"),
    Passage(TITLE, "第七条", f"{ISSUE}。"),
    Passage(TITLE, "第八条", "居住证每年签注一次。持证人应当在居住每满一年之日前三十日内办理签注手续。"),
    Passage(TITLE, "第十条", f"{FIRST_IS_FREE}。补领、换领居住证，每证收取工本费二十元。"),
)
BANDS = (
    "缴费满一年不足五年的，补贴最长发放十二个月；缴费满五年不足十年的，补贴最长发放十八个月；"
    "缴费十年以上的，补贴最长发放二十四个月"
)
REFUND = "住院费用超过500元的部分，按照80%报销，每次最多报销6000元"
REVIEW = "对决定不服的，可以自收到决定之日起十五日内申请复查"
BENEFITS = (
    Passage("示例市待业补贴办法", "第三条", f"{BANDS}。"),
    Passage("示例市住院救助办法", "第四条", f"{REFUND}。"),
    Passage("示例市救助复查办法", "第五条", f"{REVIEW}。"),
)
FOUR_MONTHS = "我在这边住了4个月，有工作，能办居住证吗？"
HOW_LONG = "居住证多久能办好？"


def mark(clause, title=TITLE):
    return f" [[知识库:{title}:{clause}]]"


def check(question, answer, passages=PERMIT):
    grounds = Grounds(question, passages)
    result = verify(answer, grounds)
    return [(claim.finding.kind, claim.finding.verdict) for claim in result.claims], text(result.pieces, grounds)


def test_a_right_conclusion_is_orange_beside_its_blue_rule():
    answer = f"您还不能办理{mark('第二条')}。{STAY}。您再住满2个月就够半年了。"
    found, shown = check(FOUR_MONTHS, answer)
    assert found == [("conclusion", "supported"), ("rule", "supported"), ("calculation", "supported")]
    assert shown == f"您还不能办理 [[AI建议]]。{STAY}{mark('第二条')}。您再住满2个月就够半年了 [[AI建议]]。"


def test_a_conclusion_brings_its_rule_if_the_model_gave_none():
    _, shown = check(FOUR_MONTHS, f"您还不能办理{mark('第二条')}。\n\n建议住满后再来。")
    assert shown == f"您还不能办理 [[AI建议]]。\n\n相关规定：{STAY}{mark('第二条')}。\n\n建议住满后再来 [[AI建议]]。"


def test_a_conclusion_with_no_rule_at_all_is_not_shown():
    assert check("能办居住证吗？", "可以。")[1] == ""


@pytest.mark.parametrize(
    ("question", "conclusion"),
    [
        (FOUR_MONTHS, "您住了4个月，有合法稳定就业，可以办理居住证"),
        (FOUR_MONTHS, "可以"),
        (FOUR_MONTHS, "您符合条件"),
        ("我在这边住了八个月，有工作，能办居住证吗？", "您的居住时间还不够"),
    ],
)
def test_a_conclusion_that_the_askers_figures_refute_leaves_the_rule(question, conclusion):
    found, shown = check(question, f"{conclusion}{mark('第二条')}。")
    assert found == [("conclusion", "conflict")]
    assert shown.startswith(f"相关规定：{STAY}{mark('第二条')}。")


def test_what_will_be_so_later_is_not_refuted():
    assert "就可以办理" in check(FOUR_MONTHS, f"{STAY}。您住满半年后就可以办理。")[1]


def test_an_unchecked_conclusion_says_so_under_the_advice_heading():
    grounds = Grounds("我是自由职业，能办居住证吗？", PERMIT)
    result = verify(f"您的情况可能不行。{STAY}。建议先问问窗口。", grounds)
    assert [piece.inference for piece in result.pieces if piece.advice] == ["unchecked", ""]
    listed = source_list(result.pieces, grounds).partition("**AI建议：**")[2]
    assert "- （AI推断，未经核对）您的情况可能不行\n> - 建议先问问窗口" in listed


@pytest.mark.parametrize(("months", "verdict"), [(18, "supported"), (24, "conflict"), (12, "conflict")])
def test_the_askers_band_decides(months, verdict):
    answer = f"您缴费7年，最长可以领{months}个月{mark('第三条', '示例市待业补贴办法')}。"
    found, shown = check("我缴费7年了，补贴能领多久？", answer, BENEFITS)
    assert [each for _, each in found] == [verdict]
    assert "十八个月" in shown
    assert (f"{months}个月" in shown) is (verdict == "supported")


@pytest.mark.parametrize(
    ("working", "is_right"),
    [
        ("（3000 − 500）× 80% = 2000元", True),
        ("(3000 - 500) * 0.8 = 2000元", True),
        ("超出的2500元按80%报销，是2000元", True),
        ("（3000 − 500）× 80% = 2100元", False),
        ("（3000 − 300）× 80% = 2160元", False),
        ("3000 × 80% = 2400元", False),
        ("算下来是2137元", False),
    ],
)
def test_a_sum_is_done_again_and_the_figure_announced_for_it_shares_its_fate(working, is_right):
    figure = working[-5:]
    found, shown = check("我住院花了3000元，能报多少？", f"您可以报销{figure}。{REFUND}。{working}。", BENEFITS)
    verdict = "supported" if is_right else "conflict"
    assert found == [("calculation", verdict), ("rule", "supported"), ("calculation", verdict)]
    assert (shown.count(figure), LEFT_OUT in shown) == ((2, False) if is_right else (0, True))


def test_a_figure_that_differs_from_its_working_is_not_shown():
    _, shown = check(
        "我住院花了3000元，能报多少？", f"您可以报销2200元。{REFUND}。（3000 − 500）× 80% = 2000元。", BENEFITS
    )
    assert ("2200" in shown, "2000" in shown) == (False, True)


def test_a_sum_may_not_pass_its_ceiling():
    _, shown = check("我住院花了10500元，能报多少？", f"您可以报销8000元。{REFUND}。", BENEFITS)
    assert "8000" not in shown


@pytest.mark.parametrize(
    ("day", "is_right"), [("7月5日", True), ("7月4日", True), ("7月6日", False), ("7月20日", False)]
)
def test_a_deadline_is_counted_and_may_not_be_a_day_late(day, is_right):
    _, shown = check("我6月20日收到的决定，最晚哪天申请复查？", f"{REVIEW}。您最晚要在{day}申请。", BENEFITS)
    assert (day in shown) is is_right


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (HOW_LONG, f"办理时限：30日{mark('第七条')}。"),
        (HOW_LONG, f"居住证15个工作日内发放{mark('第七条')}。"),
        ("居住证是不是三十天才能办好？", f"是的，三十天{mark('第七条')}。"),
        ("居住证是不是三十天才能办好？", "是的，三十天。"),
        (HOW_LONG, "办理时限：30日。"),
    ],
)
def test_a_wrong_time_limit_gives_way_to_the_rule_on_that_point(question, answer):
    shown = check(question, answer)[1]
    assert f"{ISSUE}{mark('第七条')}" in shown
    assert not any(word in shown for word in ("是的", "三十", "30", "签注", "工作日"))


@pytest.mark.parametrize("marker", ["", mark("第十条")])
def test_a_fee_for_another_case_gives_way_to_the_askers(marker):
    assert FIRST_IS_FREE in check("第一次办居住证多少钱？", f"工本费二十元{marker}。")[1]


def test_a_guide_to_another_paper_supports_nothing():
    guide = (Passage("残疾人证补办指南", "申请材料", "补办残疾人证需要携带身份证和照片。"),)
    found, shown = check("身份证丢了怎么补办？", "补办身份证需要携带照片。", guide)
    assert (found, shown) == ([("rule", "unsupported")], "")
    assert check("残疾人证丢了怎么补办？", "补办需要携带身份证和照片。", guide)[0] == [("rule", "supported")]


@pytest.mark.parametrize("marker", ["", " [[知识库:乙市停车证办事指南]]"])
def test_another_citys_figure_gives_way_to_the_askers(marker):
    cities = tuple(
        Passage(f"{city}市停车证办事指南", "办结时限", f"停车证{days}日内办结。") for city, days in ["甲5", "乙9"]
    )
    assert check("乙市停车证多久办结？", f"停车证5日内办结{marker}。", cities)[1].startswith(
        "停车证9日内办结 [[知识库:乙市"
    )


@pytest.mark.parametrize(
    "sentence", ["资料中没有查到能否网上办理", "至于邮寄费，现有资料里没有写", "我没有查到相关规定，建议拨打12345咨询"]
)
def test_what_is_not_covered_has_no_badge(sentence):
    assert check("能网上办吗？", f"{sentence} [[AI建议]]。") == ([("not_covered", "unsupported")], f"{sentence}。")


@pytest.mark.parametrize(
    "sentence",
    [
        "资料中没有提到，一般邮寄费是15元",
        "资料里没有写，不过您必须提供无犯罪记录证明",
        "建议在3天内寄出",
        "建议带上户口本，否则不予受理",
        "还需要提供房东的同意书",
    ],
)
def test_a_fee_deadline_or_requirement_of_the_models_own_is_left_out_with_a_note(sentence):
    shown = check("怎么办居住证？", f"{ISSUE}。{sentence}。")[1]
    assert shown == f"{ISSUE}{mark('第七条')}。\n\n{LEFT_OUT}"


def test_the_askers_own_words_have_no_badge_and_must_be_theirs():
    question = "我在这边住了4个月，还没有登记，怎么办？"
    assert check(question, "您在这边住了4个月。") == ([("restated", "unsupported")], "您在这边住了4个月。")
    assert check(question, "您在这边住了9个月。")[1] == check(question, "您已经登记了。")[1] == ""


def test_nothing_hangs_on_a_sentence_that_was_left_out():
    answer = f"加急费为500元。所以，{ISSUE}。加急费为600元。因此您不用着急。"
    assert check(HOW_LONG, answer)[1] == f"{ISSUE}{mark('第七条')}。\n\n{LEFT_OUT}"


def test_a_proviso_that_is_left_out_is_marked_where_it_stood():
    assert check(HOW_LONG, f"{ISSUE}。但加急的要另交500元。")[1] == f"{ISSUE}{mark('第七条')}。{PROVISO_LEFT_OUT}"


def test_a_conclusion_is_released_with_its_rule_and_not_at_the_end():
    chunks = ["您还不能办理。", f"{STAY}{mark('第二条')}。", "建议住满后再来。"]
    _, _, released = stream(chunks, Grounds(FOUR_MONTHS, PERMIT))
    assert released[1:] == ["", f"您还不能办理 [[AI建议]]。{STAY}{mark('第二条')}。"]


def test_a_marked_rule_is_split_from_the_conclusion_that_follows_it():
    found, shown = check(FOUR_MONTHS, f"{STAY}{mark('第二条')}，所以您还不能办理。")
    assert found == [("rule", "supported"), ("conclusion", "supported")]
    assert shown == f"{STAY}{mark('第二条')}。所以您还不能办理 [[AI建议]]。"


def test_a_rule_put_to_the_asker_is_not_their_own_words():
    found, _ = check("首次申领居住证收费吗？", "您首次申领居住证不收费。")
    assert found == [("rule", "supported")]
    assert "[[AI建议]]" not in check("首次申领居住证要照片吗？", "您首次申领居住证要交两张照片。")[1]


@pytest.mark.parametrize(
    ("rule", "question", "right", "wrong"),
    [
        (
            "见习工资不得低于约定工资的百分之八十",
            "约定工资6000，见习只给4200，合规吗？",
            "不合规，4200元低于约定工资的80%",
            "合规，4200元不低于约定工资的80%",
        ),
        (
            "年满六十周岁的，可以申领敬老卡",
            "我1967年8月出生，2026年10月能领敬老卡吗？",
            "您还不能申领",
            "您已达到年龄，可以申领",
        ),
        (
            "已经向法院起诉的，调解中心不予受理",
            "我已经向法院起诉了，还能找调解中心吗？",
            "您已经起诉，调解中心不会受理",
            "您的情况，调解中心仍然会受理",
        ),
    ],
)
def test_a_conclusion_is_held_to_shares_ages_and_refusals(rule, question, right, wrong):
    passages = (Passage(TITLE, "第一条", f"{rule}。"),)
    cited = f"{rule}{mark('第一条')}。"
    assert check(question, f"{right}。{cited}", passages)[1].startswith(f"{right} [[AI建议]]。")
    assert check(question, f"{wrong}。{cited}", passages)[1].startswith(cited)


def test_the_default_prompts_own_example_passes_whole():
    prompt = files("chat").joinpath("prompts", "answer.md").read_text(encoding="utf-8")
    title, rule, question, right, wrong = re.search(
        "资料《(.+)》第三条：“(.+)”\n问题：(.+)\n\n正确：\n(.+)\n\n错误：\n(.+)", prompt
    ).groups()
    passages = (Passage(title, "第三条", rule),)
    assert check(question, right, passages)[1] == right
    assert not re.search("工作日|押金", check(question, wrong, passages)[1])


def test_a_sum_that_adds_up_does_not_carry_a_wrong_rule():
    rule = "护理补贴的发放时间为审核通过的当月"
    question, passages = "我3月审核通过的，补贴哪个月发？", (Passage(TITLE, "第一条", f"{rule}。"),)
    reply = f"{rule}{mark('第一条')}。护理补贴在审核通过的次月发放，所以您4月能领到。"
    assert "次月" not in check(question, reply, passages)[1]


QUALIFIED = (*PERMIT, Passage(TITLE, "第九条", "对符合办理条件的，可以当场办理。"))


@pytest.mark.parametrize("question", [FOUR_MONTHS, "住了4个月能办居住证吗"])
@pytest.mark.parametrize(
    "reply", [f"{STAY}。所以您可以办理。", "您可以办理。", "住了4个月，有合法稳定就业，可以办理。"]
)
def test_a_wrong_conclusion_is_refuted_whether_or_not_it_names_its_rule(question, reply):
    found, shown = check(question, reply, QUALIFIED)
    assert found[-1] == ("conclusion", "conflict")
    assert f"{STAY}{mark('第二条')}" in shown
    assert "可以办理" not in shown


@pytest.mark.parametrize("reply", ["还不能办理", "再住满2个月就够半年了"])
def test_a_right_inference_that_names_no_rule_is_given_its_own(reply):
    shown = check("住了4个月能办居住证吗", f"{reply}。")[1]
    assert shown == f"{reply} [[AI建议]]。\n\n相关规定：{STAY}{mark('第二条')}。"


FEE = f"补领、换领居住证，每证收取工本费二十元{mark('第十条')}。"


@pytest.mark.parametrize(
    ("question", "reply", "right", "wrong"),
    [
        ("我们3个人居住证都丢了，补领要多少钱", "一共要交{}元 [[AI建议]]。" + FEE + "20元 × 3 = 60元。", "60", "90"),
        ("3月1日受理的居住证，最晚哪天发", f"最晚{{}}发放 [[AI建议]]。{ISSUE}。", "3月16日", "3月26日"),
        ("2026年5月6日受理的，最晚哪天发", f"{ISSUE}。2026年5月6日 + 15天 = 2026年{{}}。", "5月21日", "5月25日"),
    ],
)
def test_a_sum_is_redone_wherever_it_stands(question, reply, right, wrong):
    passages = (*PERMIT, Passage(TITLE, "第十三条", "本办法自2025年3月1日起施行。"))
    kept, refused = (check(question, reply.format(figure), passages)[1] for figure in (right, wrong))
    assert right in kept
    assert LEFT_OUT not in kept
    assert wrong not in refused
    assert "施行" not in kept + refused


@pytest.mark.parametrize("count", [4, 7])
def test_a_sum_with_another_head_count_is_not_confirmed(count):
    found, _ = check("一家3口居住证都丢了，补领要多少钱", f"{FEE}20元 × {count} = {20 * count}元。")
    assert found[-1][1] != "supported"


@pytest.mark.parametrize(("asked", "is_kept"), [("三十天", False), ("十五天", True)])
def test_a_yes_is_held_to_the_figure_that_was_asked_about(asked, is_kept):
    assert check(f"居住证是不是{asked}才能办好", f"是的。{ISSUE}。")[1].startswith("是的") is is_kept


@pytest.mark.parametrize("reply", ["根据现有资料，暂时无法确定。", "抱歉，我无法回答这个问题。"])
def test_to_have_no_answer_is_not_covered(reply):
    assert check(HOW_LONG, reply) == ([("not_covered", "unsupported")], reply)
