"""A small catalogue with districts, namesakes and gaps."""

from tests.support.library import make_app, make_item

CITY = "测试省/测试市"
LICENCE, CARD_LOST, CARD_RENEWED, PARKING = "食品摊贩备案", "老年优待证补领", "老年优待证换领", "停车泊位登记"
WHICH_CARD = "老年优待证要什么材料"
STALL = {
    "受理条件": "在划定区域内经营，并持有健康证明。",
    "申请材料": "1.备案申请表\n2.居民身份证\n3.健康证明",
    "办结时限": "3个工作日",
    "收费标准": "不收费",
    "办理地点": "市民中心二楼",
    "咨询电话": "0000-1001",
    "在线办理网址": "https://www.example.gov.cn/stall",
    "办理流程": "申请、审核、发证",
}


def make_catalogue(**fields):
    make_item(LICENCE, STALL, code="STALL", region=CITY)
    make_item(CARD_LOST, code="LOST", 申请材料="1.遗失声明", 办结时限="5个工作日", 咨询电话="0000-1002")
    make_item(CARD_RENEWED, code="RENEW", 申请材料="1.无", 办结时限="2个工作日", 咨询电话="0000-1003")
    for code, district in [("EAST", "东湖区"), ("WEST", "西山区")]:
        same = {
            "申请材料": "1.行驶证",
            "办理地点": f"{district}政务大厅",
            "咨询电话": f"0000-{len(code)}{ord(code[0])}",
        }
        item = make_item(PARKING, same, code=code, region=f"{CITY}/{district}")
    make_item("渔船检验", code="BOAT", region=f"{CITY}/南港区")
    return make_app(item, **fields)


def cited(result):
    return [(source["code"], source["clause"]) for source in result["sources"]]


def codes(result):
    return [option["code"] for option in result["options"]]


def body(result):
    return result["answer"].split("> **来源说明**")[0]
