import json
import random

import pytest

from knowledge.items.exports import read_export
from knowledge.outline.structure import UnreadableFile
from tests.knowledge.items.exports import HEADER, ROWS, as_csv, row, table
from tests.knowledge.readers.builders import xls, xlsx


def read(data, name="目录"):
    export = read_export(data, name)
    return [(each.code, each.name, each.region, each.fields) for each in export.rows], export.faults


def only(**cells):
    [(*_, fields)], faults = read(as_csv(table([{"事项编码": "A1", "事项名称": "办卡", **cells}])))
    assert not faults
    return fields


TITLED = [["事项目录"], ["导出单位：民政局", "", "2024年"], [], *table()]
RENAMED = [
    "事项编码",
    " 事项名称* ",
    "行政区划",
    "实施机关",
    "办理条件",
    "所需材料",
    "承诺时限\n（工作日）",
    "联系电话：",
]
WEB_TABLE = "".join(f"<tr><td>{'<td>'.join(line).replace(chr(10), '<br>')}" for line in table())
SAVED = {
    "gbk": as_csv(table(), "gbk"),
    "utf-16 with tabs": as_csv(table(), "utf-16", delimiter="\t"),
    "semicolons under a title": as_csv(TITLED, "utf-8-sig", delimiter=";"),
    "other names": as_csv([RENAMED, *table()[1:]]),
    "numbered, with the header again": as_csv([["序号", *HEADER], *([str(n), *r] for n, r in enumerate(table()))]),
    "reversed columns": as_csv([line[::-1] for line in table()]),
    "xlsx": xlsx(TITLED),
    "xls": xls(TITLED),
    "a web page called xls": f"<html><body><table>{WEB_TABLE}</table></body></html>".encode(),
    "json": json.dumps(ROWS).encode(),
    "json in a reply": json.dumps({"code": 0, "data": {"list": ROWS}}, ensure_ascii=False).encode("gbk"),
    "json lines": "\n".join(json.dumps(each, ensure_ascii=False) for each in ROWS).encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_catalogue_reads_the_same_however_it_is_saved(way):
    rows, faults = read(SAVED[way], "目录.xls")
    assert (rows, faults) == read(as_csv(table()))
    assert rows[2][:3] == ("B1", "老年卡申领", "测试市/南山区")
    assert (rows[2][3]["申请材料"], rows[2][3]["办结时限"]) == ("1.身份证\n2.照片", "承诺办结时限：3个工作日")


@pytest.mark.parametrize(
    "text",
    [
        "编码,名称,地址,电话\n1,东湖支行,湖滨路,123",
        "事项编码,事项名称,问题,答案\nA1,办卡,在哪办？,大厅",
        "事项编码,事项名称,申请人\nA1,办卡,张三",
        "事项名称,办理地点,咨询电话\n办卡,大厅,123",
        '{"code": 1, "name": "x"}',
    ],
)
def test_other_tables_are_no_catalogue(text):
    assert read_export(text.encode(), "表.csv") is None


def test_columns_become_fields():
    assert only(法定办结时限="30(自然日)", 承诺办结时限="7（工作日）") == {
        "办结时限": "承诺办结时限：7个工作日\n法定办结时限：30个自然日"
    }
    assert only(法定时限="20", 法定时限单位="工作日", 承诺时限="无") == {"办结时限": "法定办结时限：20个工作日"}
    assert only(办理时限="即办", 是否收费="否", 收费标准="") == {"办结时限": "即办", "收费标准": "不收费"}
    assert only(办理地点="大厅", 办理地址="湖滨路1号", 跑动次数="0") == {"办理地点": "大厅\n湖滨路1号", "跑动次数": "0"}


def test_a_region_may_come_in_several_columns():
    cells = {"事项编码": "A1", "事项名称": "办卡", "地市": "测试市", "区县": "东湖区", "电话": "1"}
    assert read(as_csv(table([cells])))[0][0][2] == "测试市/东湖区"


def test_merged_cells_make_one_header_and_one_item():
    lines = [
        ["事项编码", "事项名称", "申请材料", "办结时限", ""],
        ["", "", "", "法定", "承诺"],
        ["A1", "办卡", "身份证", "20天", "5天"],
        ["", "", "照片"],
    ]
    merges = "".join(f'<mergeCell ref="{ref}"/>' for ref in ["A1:A2", "B1:B2", "C1:C2", "D1:E1", "A3:A4", "B3:B4"])
    fields = {"申请材料": "身份证\n照片", "办结时限": "承诺办结时限：5天\n法定办结时限：20天"}
    assert read(xlsx(lines, merges)) == ([("A1", "办卡", None, fields)], [])


def test_a_bad_row_is_named_and_the_rest_goes_on():
    lines = [
        "目录",
        "",
        "事项编码,事项名称,办理地点",
        "A1,甲,大厅",
        ",乙,大厅",
        "A3,,大厅",
        'A4,丁,"大厅',
        "A5,戊,大厅,二楼",
    ]
    lines += [
        "1.144E+30,己,大厅",
        "A1,庚,大厅",
        "A8,辛,",
        'A9,"三证合一"登记,大厅',
        '="007",壬,"一楼,二楼"',
        "12.0,癸,大厅",
    ]
    rows, faults = read("\n".join(lines).encode())
    assert [code for code, *_ in rows] == ["A1", "A9", "007", "12"]
    causes = {
        5: "没有编码",
        6: "没有事项名称",
        7: "引号",
        8: "列数",
        9: "Excel",
        11: "没有别的内容",
        10: "与第 4 行重复",
    }
    for fault, (number, cause) in zip(faults, causes.items(), strict=True):
        assert fault.startswith(f"第 {number} 行") and cause in fault


@pytest.mark.parametrize("write", [xlsx, xls])
def test_a_number_too_long_for_excel_is_no_code(write):
    lines = [["事项编码", "事项名称", "电话"], [440106001, "甲", 12345], [4.40106001002003e17, "乙", "1"]]
    rows, [fault] = read(write([*lines, ["440106001002003000", "丙", "1"]]))
    assert [code for code, *_ in rows] == ["440106001", "440106001002003000"]
    assert fault.startswith("第 3 行（乙）") and "设为文本" in fault


def test_json_keeps_long_numbers_and_lists():
    text = '[{"事项编码": 11440000006939756123456, "事项名称": "甲", "申请材料": ["身份证", "照片"]}, 7]'
    rows, [fault] = read(text.encode())
    assert rows == [("11440000006939756123456", "甲", None, {"申请材料": "身份证\n照片"})]
    assert fault.startswith("第 2 条")
    with pytest.raises(UnreadableFile, match="第 1 行"):
        read(text[:-3].encode())


def test_a_catalogue_with_no_good_row_fails():
    with pytest.raises(UnreadableFile, match=r"没有可以导入的事项.*第 2 行"):
        read(as_csv(table([row("", "甲")])))


def test_any_cell_survives_a_csv_and_any_damage_costs_only_a_message():
    rng = random.Random(1)
    for _ in range(200):
        text = "甲" + "".join(rng.choices(['"', ",", ";", "\n甲", "乙", "'", "\\"], k=rng.randrange(12)))
        data = as_csv(table([row("A1", "办卡", 受理条件=text), *ROWS[1:]]), delimiter=rng.choice(",;\t"))
        rows, faults = read(data)
        assert (rows[0][3]["受理条件"], len(rows), faults) == (text, 3, [])
        whole = data.decode()
        at = rng.randrange(whole.index("A1"), whole.index("A2") - 2)
        rows, faults = read((whole[:at] + rng.choice('",\n\x00') + whole[at:]).encode())
        assert [code for code, *_ in rows][-2:] == ["A2", "B1"] and (len(rows) >= 3 or faults)
