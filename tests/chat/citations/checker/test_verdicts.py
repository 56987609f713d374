import pytest

from chat.citations.checker import Checker
from chat.citations.findings import Passage, Reason, Verdict
from tests.chat.citations.checker.passages import GUIDE, STATUTE, words


def check(claim, question="", lead_in="", passages=STATUTE):
    return Checker(passages, question).check(claim, lead_in)


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("公安机关会在受理后15天内发放养犬证。", 1),
        ("根据《养犬管理办法》第8条，个人养犬要在取得犬只后30天内到居住地派出所登记。", 1),
        ("年检可以请别人代为办理。", 3),
        ("除导盲犬外，不能带犬进入商场。", 3),
        ("遗弃犬只情节严重的，罚款500元到2000元。", 4),
        ("年满70岁并且独自居住的老人不用交管理费。", 7),
        ("遺棄犬隻的，處２００元以下罰款。", 4),
    ],
)
def test_a_rewording_is_supported_by_its_passage_alone(claim, source):
    finding = check(claim)
    assert (finding.verdict, finding.reason) == (Verdict.SUPPORTED, Reason.REWORDING)
    assert {span.source for span in finding.evidence} == {source}


@pytest.mark.parametrize(
    ("claim", "reason", "original"),
    [
        ("公安机关应当自受理之日起15个工作日内核发养犬证。", Reason.NUMBER, "十五日"),
        ("公安机关应当自受理之日起30日内核发养犬证。", Reason.NUMBER, "十五日"),
        ("连续养犬满一年不满五年的，补贴300元。", Reason.NUMBER, "100元"),
        ("遗弃犬只的，处200元以上罚款。", Reason.BOUND, "二百元以下"),
        ("遗弃犬只的，罚款200元。", Reason.BOUND, "二百元以下"),
        ("养犬人可以携犬进入商场。", Reason.NEGATION, "不得"),
        ("养犬人不能委托他人办理年检。", Reason.NEGATION, "可以委托"),
        ("养犬人必须委托他人办理年检。", Reason.MODALITY, "可以委托"),
        ("出租人可以自行决定是否向承租人说明小区公约。", Reason.MODALITY, "应当"),
        ("个人养犬的，应当在30日内向居住地居委会申请登记。", Reason.ACTOR, "派出所"),
        ("承租人应当向出租人说明小区公约。", Reason.ACTOR, "出租人应当"),
        ("个人养犬的，应当在30日内向户籍地派出所申请登记。", Reason.CONDITION, "居住地"),
        ("年满七十周岁或者独自居住的老年人，免收管理费。", Reason.CONDITION, "且"),
        ("同时符合下列情形的，不予登记：", Reason.CONDITION, "之一"),
        ("公安机关应当自缴费之日起十五日内核发养犬证。", Reason.CONDITION, "受理"),
        ("根据《物业管理条例》，养犬人可以委托他人办理年检。", Reason.REFERENCE, "年检"),
        ("根据第九条，养犬人可以委托他人办理年检。", Reason.REFERENCE, "年检"),
    ],
)
def test_a_conflict_names_its_kind_and_carries_the_true_words(claim, reason, original):
    finding = check(claim)
    assert (finding.verdict, finding.reason) == (Verdict.CONFLICT, reason)
    assert original in "".join(words(STATUTE, finding.evidence))


def test_staff_are_told_both_figures():
    assert check("公安机关应在受理后15个工作日内核发养犬证。").detail == "回答说“15个工作日内”，原文是“十五日内”"


@pytest.mark.parametrize(
    ("claim", "original"),
    [
        ("养犬人可以委托他人办理年检，相关记录会纳入个人征信。", "养犬人可以委托他人办理年检"),
        ("申请登记应当提交身份证明和结婚证。", "身份证明"),
        ("处五百元以上二千元以下罚款。", "情节严重的，处五百元以上二千元以下罚款"),
        ("情况复杂的，可以延长十日。", "情况复杂的，经负责人批准，可以延长十日"),
    ],
)
def test_an_addition_or_a_dropped_condition_gives_way_to_the_source(claim, original):
    finding = check(claim)
    assert (finding.verdict, finding.reason) == (Verdict.UNSUPPORTED, Reason.UNCONFIRMED)
    assert original in words(STATUTE, finding.evidence)


@pytest.mark.parametrize(
    "claim", ["加急服务另收50元。", "如有疑问请拨打12333。", "打疫苗是免费的。", "芯片45天后寄到家。"]
)
def test_a_fee_deadline_or_phone_number_from_nowhere_is_invented(claim):
    assert check(claim, passages=STATUTE[:3]).reason is Reason.INVENTED_FIGURE


@pytest.mark.parametrize("claim", ["建议您出门前看看天气。", "最好把材料多复印一份备用。", "", "……"])
def test_advice_has_no_basis(claim):
    finding = check(claim)
    assert (finding.verdict, finding.reason, finding.evidence) == (Verdict.UNSUPPORTED, Reason.NO_BASIS, ())


def test_the_askers_own_figure_selects_the_band():
    question = "我养狗六年了，有补贴吗"
    assert check("您已连续养犬6年，补贴是300元。", question).verdict is Verdict.SUPPORTED
    assert check("您已连续养犬6年，补贴是100元。", question).reason is Reason.NUMBER
    assert check("您已连续养犬6年，补贴是300元。").verdict is not Verdict.SUPPORTED


@pytest.mark.parametrize(
    ("question", "claim"),
    [
        ("养犬证是不是7天就能发？", "是的，公安机关会在受理后7天核发养犬证。"),
        ("养犬证是不是7天就能发？", "您7天就能拿到公安机关核发的养犬证。"),
        ("登记是不是要交80元？", "您申请登记需要交80元。"),
        ("是去城管局登记吗？", "个人养犬应当向居住地城管局申请登记。"),
        ("登记要带结婚证吗？", "申请登记需要提交结婚证。"),
    ],
)
def test_the_askers_guess_is_no_source(question, claim):
    finding = check(claim, question)
    assert finding.verdict is not Verdict.SUPPORTED
    assert finding.reason is not Reason.NO_BASIS


def test_a_list_item_is_read_with_its_lead_in():
    assert check("饲养烈性犬", lead_in="以下情形不予登记：").verdict is Verdict.SUPPORTED
    assert check("饲养烈性犬", lead_in="以下情形可以登记：").reason is Reason.NEGATION
    assert check("房产证明或租房合同", lead_in="登记需要以下材料：").verdict is Verdict.SUPPORTED
    assert check("单位介绍信", lead_in="登记需要以下材料：").verdict is Verdict.UNSUPPORTED


@pytest.mark.parametrize(
    ("true", "false", "source"),
    [
        ("居住证的办理时限是15个工作日。", "居住证的办理时限是7个工作日。", 1),
        ("护照7个工作日就能办好。", "护照7天就能办好。", 2),
        ("咨询电话是0555-81234567。", "咨询电话是0555-81234568。", 3),
        ("居住证不能在网上签注。", "居住证可以在网上签注。", 4),
        ("公交卡补卡收费20元。", "公交卡补卡收费15元。", 5),
        ("货车每小时收费8元。", "货车每小时收费5元。", 6),
        ("Apply at least 7 days before your visa expires.", "Apply at least 7 days after your visa expires.", 7),
        ("It costs 160 yuan.", "The fee is 60 yuan.", 7),
    ],
)
def test_guides_faqs_tables_and_english(true, false, source):
    for claim, verdict in ((true, Verdict.SUPPORTED), (false, Verdict.CONFLICT)):
        finding = check(claim, passages=GUIDE)
        assert (finding.verdict, {span.source for span in finding.evidence}) == (verdict, {source})
        assert finding.disagreeing == ()


@pytest.mark.parametrize("claim", ["学生证补卡收费20元。", "结婚证的办理时限是15个工作日。"])
def test_a_figure_is_not_lent_to_something_else(claim):
    assert check(claim, passages=GUIDE).verdict is not Verdict.SUPPORTED


def test_a_table_row_is_read_with_its_header():
    assert check("市民卡补卡，15元", lead_in="项目，费用", passages=GUIDE).verdict is Verdict.SUPPORTED
    assert check("市民卡补卡，免费", lead_in="项目，费用", passages=GUIDE).reason is Reason.NUMBER


@pytest.mark.parametrize(
    ("heading", "text", "true", "false"),
    [
        ("申请条件", "女性年满40周岁、男性年满50周岁。", "男性需年满50周岁。", "男性需年满40周岁。"),
        ("补贴标准", "按缴费额的60%给予补贴。", "补贴是缴费额的六成。", "补贴是缴费额的八成。"),
        ("是否收费", "否", "办理不收费。", "办理收费20元。"),
        ("办理时间", "9:00-17:00（法定节假日除外）", "办理时间是9点到17点。", "法定节假日也可以办理。"),
        ("申报时间", "3月1日至6月30日", "申报时间是3月1日到6月30日。", "申报时间是6月1日到6月30日。"),
        ("咨询电话", "0571-87654321", "咨询电话是87654321。", "咨询电话是0574-87654321。"),
        ("材料", "名称：就业证；份数：2；形式：复印件", "就业证复印件2份", "就业证原件2份"),
    ],
)
def test_the_terse_fields_of_a_guide(heading, text, true, false):
    passages = [Passage("补贴办事指南", heading, text)]
    assert check(true, passages=passages).verdict is Verdict.SUPPORTED
    assert check(false, passages=passages).verdict is Verdict.CONFLICT
