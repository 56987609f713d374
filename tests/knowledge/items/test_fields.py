import pytest

from knowledge.items.fields import is_gap


@pytest.mark.parametrize(
    ("clause", "text"),
    [
        *[("申请材料", text) for text in ["1.无", "１．无。", "1、无\n2、无", "（1）暂无", "", " ", "/", "——", "NULL"]],
        ("受理条件", "无。"),
        ("受理条件", "符合下列全部条件，可提出申请："),
        ("受理条件", "申请人应当具备以下条件"),
        ("受理条件", "符合以下条件之一的单位，可以提出申请："),
        ("受理条件", "有下列情形之一的，应当终止： （1）"),
        ("受理条件", "申请人基本条件"),
        ("受理条件", "符合以下条件的可提出申请"),
        ("申请材料", "所需材料如下"),
        ("收费标准", "暂无"),
        ("办理地点", "无"),
    ],
)
def test_a_cell_that_says_nothing_is_a_gap(clause, text):
    assert is_gap(clause, text)


@pytest.mark.parametrize(
    ("clause", "text"),
    [
        ("申请材料", "1.无犯罪记录证明"),
        ("申请材料", "无需提交材料"),
        ("受理条件", "无条件受理"),
        ("受理条件", "无受理条件"),
        ("受理条件", "符合下列条件：（一）年满十八周岁。"),
        ("收费标准", "无"),
        ("收费标准", "不收费"),
        ("收费标准", "0"),
        ("办理地点", "无线下办理窗口"),
        ("咨询电话", "12345"),
    ],
)
def test_a_short_fact_is_no_gap(clause, text):
    assert not is_gap(clause, text)
