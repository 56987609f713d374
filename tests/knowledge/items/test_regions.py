import pytest

from knowledge.items.place_names import UnclearRegion, paths_of
from knowledge.models import Region
from knowledge.regions import ensure_region, region_named, regions_in


@pytest.fixture
def tree(db):
    for path in ["广东省广州市天河区", "广东省/广州市/白云区", "南京市鼓楼区", "福州市鼓楼区", "南京市高新区"]:
        ensure_region(path)
    Region.objects.filter(name="广州市").update(everyday="羊城")


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("广东省广州市天河区石牌街道", "广东省 广州市 天河区 石牌街道"),
        ("广东省 > 广州市 > 市辖区 > 天河区", "广东省 广州市 天河区"),
        ("济南市市中区", "济南市 市中区"),
        ("荆州市沙市区", "荆州市 沙市区"),
        ("江西省景德镇市浮梁县", "江西省 景德镇市 浮梁县"),
        ("菏泽市曹县庄寨镇", "菏泽市 曹县 庄寨镇"),
        ("广西壮族自治区南宁市西乡塘区", "广西壮族自治区 南宁市 西乡塘区"),
        ("中山市东区街道", "中山市 东区街道"),
        ("广州市本级", "广州市"),
        ("广州市（市本级）", "广州市"),
        ("广东省，广州市，天河区", "广东省 广州市 天河区"),
        ("苏州市昆山市", "苏州市 昆山市"),
        ("广州市、深圳市", "广州市|深圳市"),
        ("广州市天河区、越秀区", "广州市 天河区|广州市 越秀区"),
        ("天河区/越秀区", "天河区|越秀区"),
        ("天河、越秀", "天河|越秀"),
        ("全市", ""),
        ("/", ""),
    ],
)
def test_a_path_is_split_into_places(text, path):
    assert paths_of(text) == [tuple(each.split()) for each in path.split("|") if each]


def test_a_path_creates_its_tree_once(tree):
    region = ensure_region("广州市 天河区")
    assert [(each.name, each.level) for each in region.lineage()] == [
        ("天河区", "区县"),
        ("广州市", "市"),
        ("广东省", "省"),
    ]
    assert ensure_region("天河") == ensure_region("天河区") == region
    with pytest.raises(UnclearRegion, match="南京市鼓楼区"):
        ensure_region("鼓楼区")


def test_a_place_first_named_alone_learns_what_is_above_it(db):
    alone = ensure_region("天河区")
    assert ensure_region("广州市天河区") == alone
    assert ensure_region("天河区").full_name == "广州市天河区"


def test_an_import_finds_a_place_that_staff_have_moved_and_renamed(tree):
    Region.objects.filter(name="天河区").update(name="天河新区", parent=region_named("南京"))
    assert ensure_region("广东省广州市天河区").full_name == "南京市天河新区"


def test_a_region_is_known_by_any_of_its_names(tree):
    for name in ["天河区", "天河", "广州市天河区", "广东省/广州市/天河区", "羊城天河", "广东天河区", "天河區"]:
        assert region_named(name).name == "天河区"
    assert region_named("福州鼓楼").full_name == "福州市鼓楼区"
    assert [region_named(name) for name in ["鼓楼区", "南京市天河区", "火星", ""]] == [None] * 4


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("我在广州市天河区，怎么办社保卡", ["天河区"]),
        ("从白云搬到天河了", ["白云区", "天河区"]),
        ("天河路的网点，天河北路呢，白云机场呢", []),
        ("羊城能办吗", ["广州市"]),
        ("鼓楼区在哪办", []),
        ("我在福州，鼓楼区在哪办", ["福州市", "鼓楼区"]),
        ("高新技术企业认定", []),
        ("《广东省人口与计划生育条例》怎么说", []),
    ],
)
def test_a_message_names_regions(tree, text, names):
    assert [region.name for region in regions_in(text)] == names
