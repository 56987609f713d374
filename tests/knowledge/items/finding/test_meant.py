import pytest

from knowledge.items.finding import Certainty
from knowledge.items.finding.ranking.index import Entry, Index
from knowledge.items.finding.ranking.ranker import Ranker
from tests.knowledge.items.finding.district import NAMES, ranker_of, talk

DISTRICT = ranker_of()
TINY = ranker_of(
    ["社会保障卡申领", "社会保障卡补领", "生育登记", "公司设立登记", "居民身份证补领", "结婚登记", "养犬登记"]
)
STORY = "我们一家前年搬来，孩子刚上幼儿园，老人也接过来了。上周末逛商场，包被人拿走，里面的东西全没了，急得我一宿没睡。"


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("社保卡丢了怎么办", "社会保障卡补领"),
        ("社保卡消磁了", "社会保障卡换领"),
        ("社保卡怎么办理", "社会保障卡申领"),
        ("社宝卡丟了", "社会保障卡补领"),
        ("身份证快过期了", "居民身份证到期换领"),
        ("居住证续签", "居住证签注"),
        ("孩子刚出生怎么上户口", "出生登记"),
        ("我和女朋友想领证", "内地居民结婚登记"),
        ("我对象是美国人，想结婚", "涉外结婚登记"),
        ("结婚证丢了", "补领婚姻登记证"),
        ("小店不开了，执照怎么处理", "个体工商户注销登记"),
        ("公司要开纳税证明", "纳税证明开具（企业）"),
        (f"{STORY}请问驾照丢了怎么补？", "机动车驾驶证遗失补证"),
        (f"{STORY * 40}请问驾照丢了怎么补？", "机动车驾驶证遗失补证"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_clear_matter_is_answered(question, name):
    certainty, menu, _ = talk(DISTRICT, question)
    assert (certainty, menu[0]) == (Certainty.SURE, name)


@pytest.mark.parametrize(
    ("question", "offered"),
    [
        ("我要办社保卡", {"社会保障卡申领", "社会保障卡补领", "社会保障卡换领"}),
        ("开纳税证明", {"纳税证明开具（个人）", "纳税证明开具（企业）"}),
        ("公积金怎么取", {"租房提取住房公积金", "购买自住住房提取住房公积金"}),
    ],
)
def test_like_matters_get_a_menu(question, offered):
    certainty, menu, _ = talk(DISTRICT, question)
    assert certainty is Certainty.SEVERAL
    assert offered <= set(menu)


@pytest.mark.parametrize(
    "question", ["我要办证", "需要带什么材料", "丢了怎么办", "请问要几个工作日", "有个手续想咨询下"]
)
def test_a_wish_that_names_nothing_is_vague(question):
    assert talk(DISTRICT, question)[0] is Certainty.VAGUE


@pytest.mark.parametrize(
    "question",
    [
        "居住证多久能办好",
        "居住证丢了怎么补办",
        "离婚要带什么",
        "生育津贴怎么领",
        "公司不给加班费怎么办",
        "你好",
        "",
        "？",
    ],
)
def test_a_tiny_catalogue_does_not_claim_what_it_lacks(question):
    assert talk(TINY, question)[0] is Certainty.NONE


@pytest.mark.parametrize(
    ("names", "question"),
    [
        (["补发普通护照办证进度查询"], "护照丢了"),
        (["结婚登记"], "结婚证丢了"),
        (["结婚登记"], "结婚可以休几天婚假"),
        (["个体工商户注销登记"], "个体工商户要什么材料"),
        (["租房提取住房公积金"], "公积金贷款额度多少"),
        (["公共租赁住房申请"], "租房补贴怎么申请"),
        (["补发外国人永久居留身份证"], "身份证丢了怎么补办"),
        (["中国税收居民身份证明的开具"], "身份证怎么办理"),
        (["个体工商户注销登记"], "公司注销怎么办"),
        (["公司变更登记"], "个体户变更登记怎么办"),
        (["高等学校教师资格认定"], "中学教师资格证怎么申请"),
        (["高等学校教师资格认定", "高级中学教师、中等职业学校教师资格认定"], "教师资格证怎么申请"),
    ],
)
def test_a_near_miss_is_never_answered_with(names, question):
    assert talk(ranker_of(names), question)[0] is not Certainty.SURE


def test_every_name_finds_itself_whatever_words_it_holds():
    for name in NAMES:
        for form, fields in {"{}": (), "请问{}怎么办理？": (), "{}要什么材料": ("申请材料",)}.items():
            certainty, menu, asked = talk(DISTRICT, form.format(name))
            assert (certainty, menu[0], asked) == (Certainty.SURE, name, fields)


def test_a_name_within_another_matter_is_not_taken_for_it():
    assert talk(DISTRICT, "居住登记以后，居住证丢了怎么补")[1][0] == "居住证补领"


def test_staff_teach_it_local_words():
    assert talk(DISTRICT, "蓝本本丢了")[0] is not Certainty.SURE
    certainty, menu, _ = talk(ranker_of(glossary={"蓝本本": ("居住证",)}), "蓝本本丢了")
    assert (certainty, menu[0]) == (Certainty.SURE, "居住证补领")


def test_where_to_look_something_up_asks_for_the_link_too():
    assert talk(DISTRICT, "法律援助机构在哪查")[2] == ("办理地点", "在线办理网址")


def test_a_paper_among_the_materials_is_not_the_matter():
    entry = Entry("随迁子女入学申请", conditions="父母一方持有本市居住证。", materials="1.居住证\n2.户口簿")
    ranker = Ranker(Index([entry, Entry("养犬登记", materials="居住证")]), {}, lambda text: None)
    assert talk(ranker, "居住证多久能办好")[0] is Certainty.NONE


def test_a_bare_subject_gets_a_menu_however_long_its_items_names_are():
    names = ["房屋拆迁安置补偿合同公证指引", "同居关系析产及子女抚养协议公证指引"]
    assert talk(ranker_of(names), "我要办公证")[0] is Certainty.SEVERAL


def test_a_damaged_paper_is_replaced_as_a_lost_one_where_no_item_is_for_damage():
    certainty, menu, _ = talk(DISTRICT, "户口本泡烂了")
    assert (certainty, menu[0]) == (Certainty.SURE, "户口簿补发")


def test_another_paper_is_a_new_matter_though_the_item_lists_it():
    ranker = Ranker(Index([Entry("社保卡补领", materials="1.居民身份证"), Entry("养犬登记")]), {}, lambda text: None)
    assert talk(ranker, "社保卡丢了", "身份证补办要多少钱")[0] is Certainty.NONE
    assert talk(ranker, "社保卡丢了", "身份证复印件行吗")[0] is Certainty.SURE


def test_an_everyday_name_may_be_all_small_words():
    ranker = Ranker(Index([Entry("机动车登记证书补领", "绿本本"), Entry("养犬登记")]), {}, lambda text: None)
    assert talk(ranker, "绿本本丢了")[:1] == (Certainty.SURE,)


@pytest.mark.parametrize(
    ("question", "fields"),
    [
        *((text, ("发放标准",)) for text in ["高龄津贴每个月多少钱", "高龄津贴能领多少", "高龄津贴的标准是多少"]),
        *((text, ("收费标准",)) for text in ["社保卡补领多少钱", "申请高龄津贴要多少钱"]),
        ("高龄津贴多少天能批下来", ("办结时限",)),
        ("高龄津贴要交啥", ("申请材料",)),
    ],
)
def test_what_a_benefit_pays_is_no_fee(question, fields):
    assert talk(DISTRICT, question)[2] == fields
