"""Slips that keep nearly all of the source's words. Each stands beside a rewording that must stay blue."""

import pytest

from chat.citations.checker import Checker
from chat.citations.findings import Passage, Verdict

DROPPED = [
    (
        "对怀孕7个月以上的女职工，不得安排夜班。",
        "对怀孕七个月以上的女职工，不能安排夜班。",
        "对怀孕的女职工，不能安排夜班。",
    ),
    (
        "摊主连续经营满一年且无违规记录的，可以申请固定摊位。",
        "摊主连续经营满1年且没有违规记录的，可以申请固定摊位。",
        "摊主连续经营满1年的，可以申请固定摊位。",
    ),
    (
        "报价明显偏低，又无正当理由的，由街道重新核定租金。",
        "报价明显偏低又没有正当理由的，由街道重新核定租金。",
        "报价明显偏低的，由街道重新核定租金。",
    ),
    (
        "摊主经市场管理方同意，可以将摊位转租给他人。",
        "摊主经市场管理方同意后，可以把摊位转租给别人。",
        "摊主可以把摊位转租给别人。",
    ),
    (
        "首次在本区开办书店的，给予8000元补贴。",
        "第一次在本区开办书店的，给8000元补贴。",
        "在本区开办书店的，给8000元补贴。",
    ),
    (
        "本人及配偶在本市无车位的，可以申请路边车位。",
        "本人和配偶在本市都没有车位的，可以申请路边车位。",
        "本人在本市没有车位的，可以申请路边车位。",
    ),
    (
        "毕业2年内参加技能培训的，学费由区财政承担。",
        "毕业两年内参加技能培训的，学费由区财政承担。",
        "参加技能培训的，学费由区财政承担。",
    ),
    (
        "乱堆物料的，责令限期清理；逾期不清理的，处五百元罚款。",
        "到期仍不清理的，处500元罚款。",
        "乱堆物料的，处500元罚款。",
    ),
]
OVERSTATED = [
    ("图书可以续借1次；已被预约的图书不能续借。", "图书可以续借一次。", "图书都可以续借一次。"),
    ("听证应当公开进行，但涉及个人隐私的除外。", "除涉及个人隐私的以外，听证都应当公开进行。", "听证都应当公开进行。"),
    ("退还摊位前，应当结清租金、水费、电费。", "退还摊位前，结清租金、水费和电费即可。", "退还摊位前，结清租金即可。"),
    ("公办图书馆应当设置盲文阅览室。", "公办图书馆都应当设置盲文阅览室。", "各类图书馆应当设置盲文阅览室。"),
]
EXCHANGED = [
    ("保管费用由行政机关承担。", "保管费由行政机关支付。", "保管费由当事人支付。"),
    (
        "有异议的，可以向价格评估机构申请复核。",
        "有异议的，可以向评估机构申请复核。",
        "有异议的，可以向征收部门申请复核。",
    ),
    (
        "委托书应当经过社区证明或者经过公证。",
        "委托书要经过社区证明，或者经过公证。",
        "委托书要经过社区证明，并且还要经过公证。",
    ),
    ("装修垃圾必须装袋扎口。", "装修垃圾应当装袋扎口。", "装修垃圾最好装袋扎口。"),
    (
        "迁移摊位的，应当向新经营地的街道办事机构报告。",
        "迁移摊位的，要向新经营地的街道办事机构报告。",
        "迁移摊位的，要向户籍地的街道办事机构报告。",
    ),
    (
        "对答复不服的，可以请求原答复机关的上一级机关复查。",
        "对答复不服的，可以请求上一级机关复查。",
        "对答复不服的，可以请求原答复机关复查。",
    ),
    ("延期应当经省级人民政府批准。", "延期要经省级政府批准。", "延期要经县级政府批准。"),
    ("补贴自提交申请之日起三十日内发放。", "补贴从提交申请那天起30天内发放。", "补贴从开业那天起30天内发放。"),
    (
        "抚恤金按照上年度全国职工平均工资计发。",
        "抚恤金按上年度全国职工平均工资计发。",
        "抚恤金按上年度当地职工平均工资计发。",
    ),
    ("一级的每月160元，二级的每月110元。", "二级的每月110元。", "二级的每月160元。"),
    ("买卖双方应当共同封存样品。", "买卖双方必须共同封存样品。", "买卖双方可以共同封存样品。"),
    ("双方愿意签订协议的，可以签订协议。", "双方愿意的，可以签订协议。", "双方应当签订协议。"),
    ("已经支付赔偿金的，不再支付补偿款。", "支付了赔偿金的，不再支付补偿款。", "支付了赔偿金后，还应当支付补偿款。"),
]
ADDED = [
    ("摊主可以提前退还摊位。", "摊主可以提前把摊位退还。", "摊主经街道同意可以提前退还摊位。"),
    ("注销摊位应当提交申请书和承诺书。", "注销摊位要提交申请书和承诺书。", "注销摊位要提交申请书和经公证的承诺书。"),
    (
        "监护人应当到居住地的社区办理登记。",
        "监护人要到居住地的社区办理登记。",
        "监护人要凭居住证到居住地的社区办理登记。",
    ),
    ("立约时应当有两名见证人在场见证。", "立约时要有两名见证人在场见证。", "立约时要有两名见证人在场见证并全程录音。"),
]


@pytest.mark.parametrize(("source", "true", "false"), [*DROPPED, *OVERSTATED, *EXCHANGED, *ADDED])
def test_the_slip_gives_way_to_the_source(source, true, false):
    checker = Checker([Passage("示例区便民服务办法", "第三条", source)])
    assert checker.check(true).verdict is Verdict.SUPPORTED
    finding = checker.check(false)
    assert finding.verdict is not Verdict.SUPPORTED
    assert finding.evidence


def test_a_question_that_mentions_the_consent_does_not_excuse_dropping_it():
    source, _, false = DROPPED[3]
    checker = Checker([Passage("示例区便民服务办法", "第三条", source)], "转租摊位要市场管理方同意吗？")
    assert checker.check(false).verdict is not Verdict.SUPPORTED


def test_a_renewal_window_is_no_time_limit():
    checker = Checker([Passage("示例区摊位办法", "第八条", "摊位证应当在到期前三十日内申请续签。")])
    assert checker.check("摊位证应当在到期前30日内申请续签。").verdict is Verdict.SUPPORTED
    assert checker.check("摊位证续签应当在30日内办结。").verdict is not Verdict.SUPPORTED


def test_a_sentence_with_more_figures_than_are_compared_is_never_blue():
    fees = "收费为" + "、".join(f"{fee}元" for fee in range(1, 41))
    checker = Checker([Passage("收费表", "", f"{fees}。")])
    assert checker.check(fees.replace("、40元", "、41元")).verdict is not Verdict.SUPPORTED
