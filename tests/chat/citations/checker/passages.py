"""An invented city's rules, guides and tables."""

from chat.citations.findings import Passage

RULES = "青禾市养犬管理办法"
STATUTE = [
    Passage(
        RULES,
        "第八条",
        "个人养犬的，应当自取得犬只之日起三十日内，向居住地公安派出所申请登记。\n"
        "公安机关应当自受理之日起十五日内核发养犬证；情况复杂的，经负责人批准，可以延长十日。",
    ),
    Passage(
        RULES,
        "第九条",
        "申请登记，应当提交下列材料：\n（一）身份证明；\n（二）房屋产权证明或者租赁合同；\n（三）犬只免疫证明。",
    ),
    Passage(RULES, "第十条", "养犬人不得携犬进入商场，但是导盲犬除外。养犬人可以委托他人办理年检。"),
    Passage(RULES, "第十一条", "遗弃犬只的，处二百元以下罚款；情节严重的，处五百元以上二千元以下罚款。"),
    Passage(RULES, "第十二条", "连续养犬满一年不满五年的，补贴100元；满五年的，补贴300元。"),
    Passage(RULES, "第十三条", "有下列情形之一的，不予登记：\n（一）饲养烈性犬的；\n（二）没有固定住所的。"),
    Passage(RULES, "第十四条", "年满七十周岁且独自居住的老年人，免收管理费。出租人应当向承租人说明小区公约。"),
]
GUIDE = [
    Passage("居住证办事指南", "办理时限", "15个工作日"),
    Passage("护照办事指南", "办理时限", "7个工作日"),
    Passage("居住证办事指南", "咨询电话", "0555-81234567"),
    Passage("居住证常见问题", "居住证能在网上签注吗？", "不能。须本人到派出所办理。"),
    Passage("收费表", "收费表", "项目：市民卡补卡；收费标准：15元\n项目：公交卡补卡；收费标准：20元"),
    Passage("停车收费", "", "| 车型 | 每小时收费 |\n|---|---|\n| 轿车 | 5元 |\n| 货车 | 8元 |"),
    Passage("Visas", "Extension", "You must apply at least seven days before the visa expires. The fee is 160 yuan."),
]


def words(passages, evidence):
    return [passages[span.source - 1].text[span.start : span.end] for span in evidence]
