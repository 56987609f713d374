import pytest

from knowledge.items.finding import Certainty
from knowledge.items.finding.conversation import Conversation
from tests.knowledge.items.finding.district import NAMES, ranker_of, talk

DISTRICT = ranker_of()
FEE, PHONE, MATERIALS = ("收费标准",), ("咨询电话",), ("申请材料",)


@pytest.mark.parametrize(
    ("messages", "name", "fields"),
    [
        ("社保卡丢了|多少钱", "社会保障卡补领", FEE),
        ("社保卡丢了|多少钱|电话呢", "社会保障卡补领", PHONE),
        ("社保卡丢了|要带身份证吗", "社会保障卡补领", MATERIALS),
        ("社保卡丢了|要带身份证吗|电话呢", "社会保障卡补领", PHONE),
        ("社保卡丢了|我腿脚不方便，能网上办吗", "社会保障卡补领", ("在线办理网址",)),
        ("社保卡丢了|可以让别人代办吗", "社会保障卡补领", ()),
        ("社保卡丢了|详细一点", "社会保障卡补领", ()),
        ("社保卡丢了|社保卡多久能拿到", "社会保障卡补领", ("办结时限",)),
        # Within the family
        ("居住证申领要多少钱|那补领呢", "居住证补领", FEE),
        ("居住证申领要多少钱|到期了怎么办", "居住证签注", ()),
        ("社保卡丢了|社保卡怎么申请", "社会保障卡申领", ()),
        ("内地居民结婚登记要什么材料|对方是外国人呢", "涉外结婚登记", MATERIALS),
        # The same question about another matter, and a new one
        ("社保卡丢了要多少钱|那护照呢", "普通护照补发", FEE),
        ("社保卡丢了要多少钱|准生证怎么办", "生育登记", ()),
        # A menu answered in words
        ("我要办社保卡|丢了", "社会保障卡补领", ()),
        ("我要办社保卡|第一次办", "社会保障卡申领", ()),
        ("社保卡要多少钱|丢了", "社会保障卡补领", FEE),
        ("公积金怎么取|租房", "租房提取住房公积金", ()),
        ("丢了怎么办|身份证", "居民身份证丢失补领", ()),
        ("需要带什么材料|居住证申领", "居住证申领", MATERIALS),
        ("我要办社保卡|驾照到期了", "机动车驾驶证期满换证", ()),
    ],
)
def test_the_matter_and_the_fields_after_earlier_messages(messages, name, fields):
    certainty, menu, asked = talk(DISTRICT, *messages.split("|"))
    assert (certainty, menu[0], asked) == (Certainty.SURE, name, fields)


@pytest.mark.parametrize(
    "messages",
    [
        "社保卡丢了|养鸽子要什么材料",
        "社保卡丢了|我想开个烟花店，要什么材料",
        "社保卡丢了|今天天气怎么样",
        "社保卡丢了|谢谢",
        "养犬登记|丢了怎么补",
        "导游证怎么考|多少钱",
    ],
)
def test_what_the_catalogue_lacks_is_not_answered_from_the_last_matter(messages):
    assert talk(DISTRICT, *messages.split("|"))[0] is Certainty.NONE


def test_an_answer_before_the_last_menu_no_longer_holds():
    turn = Conversation(DISTRICT, NAMES.index("居住证申领"), ["居住证申领", "我要办社保卡"]).turn("丢了")
    assert (turn.certainty, NAMES[turn.odds.rows[0]]) == (Certainty.SURE, "社会保障卡补领")
