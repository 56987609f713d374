"""True words of the source, attached to the wrong case or with one of them changed."""

import pytest

from chat.citations.checker import Checker
from chat.citations.findings import Passage, Reason, Verdict
from tests.chat.citations.checker.passages import words

PASSAGES = [
    Passage("市民卡办法", "第一条", "首次申领市民卡和办理年审不收费。补领、换领市民卡，每张收取工本费二十元。"),
    Passage("市民卡办法", "第二条", "逾期未年审的，市民卡暂停使用。长期未领取的卡片由银行封存。"),
    Passage("市民卡办法", "第三条", "申领应当符合下列情形之一：\n（一）有稳定就业；\n（二）有稳定住所。"),
    Passage("市民卡办法", "第四条", "学生免费乘坐公交车，乘坐地铁享受半价优惠。"),
    Passage("市民卡办法", "第五条", "代办人应当出示户口簿或者结婚证。"),
    Passage("补贴指南", "条件", "同时符合下列条件的，可以领取补贴：\n1. 缴费满一年；\n2. 已办理失业登记。"),
    Passage("换证指南", "方式", "小型汽车驾驶证可以网上换证，大型客车驾驶证须到车管所办理。"),
    Passage("Cards", "Applying", "Bring your passport and a photo to the service desk."),
]


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("第一次申领市民卡是免费的。", "补领市民卡不收费。"),
        ("年审不收费。", "市民卡挂失免费。"),
        ("补领市民卡需要收费。", "办理市民卡需要收费。"),
        ("学生坐公交车免费。", "学生免费乘坐地铁。"),
        ("过期没年审，市民卡会暂停使用。", "逾期未年审的，市民卡作废。"),
        ("长期没领取的卡片会由银行封存。", "长期未领取的卡片由银行销毁。"),
        ("申领需要有稳定就业或稳定住所。", "申领需要同时有稳定就业和稳定住所。"),
        ("代办人要出示户口簿或结婚证。", "代办人应当同时出示户口簿和结婚证。"),
        ("缴费满一年并且已办理失业登记，就可以领取补贴。", "只要缴费满一年，就可以领取补贴。"),
        ("缴费满一年且已办理失业登记的，可以领补贴。", "缴费满一年或者已办理失业登记的，可以领补贴。"),
        ("小型汽车驾照可以在网上换证。", "大型客车驾驶证可以网上换证。"),
        ("Bring a passport and a photo to the service desk.", "Bring your visa and a photo to the service desk."),
    ],
)
def test_only_the_true_sentence_is_supported(true, false):
    checker = Checker(PASSAGES)
    assert checker.check(true).verdict is Verdict.SUPPORTED
    assert checker.check(false).verdict is not Verdict.SUPPORTED


def test_a_wrongly_waived_fee_gives_way_to_the_real_one():
    finding = Checker(PASSAGES).check("补领市民卡不收费。")
    assert finding.reason is Reason.NUMBER
    assert words(PASSAGES, finding.evidence) == ["补领、换领市民卡，每张收取工本费二十元"]


def test_paying_for_insurance_is_no_fee_for_the_service():
    passages = [Passage("补贴办事指南", "办理条件", "办理需要按时缴纳社会保险费。")]
    assert Checker(passages).check("办理需要收费。").verdict is Verdict.UNSUPPORTED
