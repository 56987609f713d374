import random

import pytest

from knowledge.search.question.aspects import Aspect, asks_for_more, read_aspects

ASKED = {
    "conditions": "居住证办理条件是什么？ 谁能办 有啥要求 什么人可以申请公租房 我这种情况能办吗 符不符合条件",
    "materials": "要带啥 办居住证需要什么？ 需要带什么材料 材料呢 得准备点什么 要带户口本吗 需要哪些手续 要帶什麼",
    "time": "几天能下来 要多久？ 啥时候能拿到 当天能办好吗 办结时限 多少个工作日",
    "fee": "花钱不 多少钱？ 收费吗 要不要交钱 是免费的吗 工本费多少 收费标准是什么 补领多少钱 得多少钱",
    "place": "去哪办 在哪里办理 地址在哪 永安中路支行在哪 找哪个部门 哪儿能办",
    "hours": "几点下班 周六能办吗 上班时间 周末上不上班 什么时候可以去办",
    "phone": "电话呢 咨询电话是多少 怎么联系 有没有电话 电话在哪",
    "complaints": "投诉电话是多少 去哪投诉 监督电话",
    "link": "在哪约号 能网上办吗 网上怎么申请 网址发我一下 手机上能办不",
    "steps": "办理流程是什么 分几步 要走什么程序",
    "": "居住证怎么办理？ 我带着身份证去了 收费许可怎么办 居住证多久签注一次 失业金能领多少钱 "
    "护照有效期多久 我要变更地址 我等了好几天",
}


@pytest.mark.parametrize(("text", "aspect"), [(text, name) for name, texts in ASKED.items() for text in texts.split()])
def test_what_is_asked(text, aspect):
    assert read_aspects(text).aspects == ((Aspect(aspect),) if aspect else ())


@pytest.mark.parametrize(
    ("text", "aspects", "matter"),
    [
        ("居住证办理条件是什么", "conditions", "居住证"),
        ("办护照要带啥去哪办", "materials place", "办护照"),
        ("护照的费用和材料", "fee materials", "护照的"),
        ("建筑材料备案要多久", "time", "建筑材料备案"),
        ("不知道去哪办，后来材料丢了。补办要多少钱，谢谢", "fee", "不知道去哪办，后来材料丢了。补办 ，谢谢"),
        ("要带什么？我是外地户口", "materials", "？我是外地户口"),
    ],
)
def test_the_matter_is_what_remains(text, aspects, matter):
    asked = read_aspects(text)
    assert (" ".join(asked.aspects), asked.matter) == (aspects, matter)


def test_asking_for_more():
    for text in [
        "详细一点",
        "没看懂",
        "还有吗？",
        "能不能说得再具体点",
        "我还是不太明白",
        "展开说说",
        "然后呢",
        "啥意思啊",
    ]:
        assert asks_for_more(text), text
    for text in ["", "好", "明白了", "详细地址", "还有护照呢", "签注是什么意思", "继续教育怎么报名", "具体要带什么"]:
        assert not asks_for_more(text), text


def test_the_matter_is_always_part_of_the_text():
    rng = random.Random(1)
    pieces = [*" ".join(ASKED.values()).split(), *"，。？ \n\x00Ａ①ﬃ", "是" * 400]
    for _ in range(300):
        text = "".join(rng.choices(pieces, k=rng.randrange(6)))
        asked, rest = read_aspects(text), iter(text)
        assert all(character in rest for character in asked.matter.replace(" ", ""))
        assert asked.aspects or asked.matter == text.strip()
