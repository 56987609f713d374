import pytest

from knowledge.readers.workbooks import workbook_rows
from knowledge.reading import UnreadableFile
from tests.knowledge.readers.builders import doc, docx, read, texts, xls, xlsx

FAQ = [
    ["分类", "问题", "相似问法", "答案"],
    ["户籍", "去哪里办", "在哪办|哪儿办", "派出所。"],
    ["户籍", "收费吗", "", "不收费。"],
]


def joined(rows, separator=","):
    return "\r\n".join(separator.join(row) for row in rows)


@pytest.mark.parametrize(
    "source",
    [
        joined(FAQ),
        joined(FAQ, ";").encode("gbk"),
        joined(FAQ, "\t").encode("utf-16"),
        "\ufeffsep=;\r\n" + joined(FAQ, ";"),
        joined([["常见问题汇总"], [], FAQ[0], ["", "", "", ""], FAQ[1], FAQ[0], FAQ[2]]),
        joined([[f' "{text}"' for text in reversed(row)] for row in FAQ]),
        xlsx([["常见问题汇总"], [], *FAQ]),
        xls(FAQ),
        "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in FAQ) + "</table>",
        '<?xml version="1.0"?><Workbook><Worksheet><Table>'
        + "".join("<Row>" + "".join(f"<Cell><Data>{text}</Data></Cell>" for text in row) + "</Row>" for row in FAQ)
        + "</Table></Worksheet></Workbook>",
    ],
    ids=range(10),
)
def test_a_faq_however_it_was_saved(source):
    outline = read(source)
    assert [(a.chapter, a.clause, a.text, a.phrasings) for a in outline.articles] == [
        ("户籍", "去哪里办", "派出所。", ["在哪办", "哪儿办"]),
        ("户籍", "收费吗", "不收费。", []),
    ]
    assert outline.warnings == []


def test_rows_and_columns_left_out_of_a_faq_are_reported():
    outline = read("问题,答案,状态,录入人\n甲？,可以。,启用,某某\n乙？,,启用,\n丙？,不行。,停用,")
    assert texts(outline) == {"甲？": "可以。"}
    assert [word in warning for word, warning in zip(("乙？", "停用", "录入人"), outline.warnings, strict=True)] == [
        True
    ] * 3


@pytest.mark.parametrize(
    ("row", "cause"), [("费用？,工本费1,000元", "第 2 行的列数"), ('费用？,"免费', "第 2 行的引号")]
)
def test_an_ambiguous_row_is_refused_with_its_line(row, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(f"问题,答案\n{row}\n时限？,15日")


def test_prose_with_commas_is_not_a_table():
    assert texts(read("第一条 为了便民,制定本办法。\n第二条 材料齐全的,当场办理。")).keys() == {"第一条", "第二条"}


def test_numbers_read_as_excel_shows_them():
    rows = [["比例", "日期", "金额", "编码", "人数"], [(0.085, 1), (45292, 2), (20, 3), (7, 4), 3.0]]
    outline = read(xlsx(rows, formats=("0.0%", "yyyy/m/d", '0.00"元"', "000")))
    assert outline.articles[0].text == "比例：8.5%；日期：2024年1月1日；金额：20.00元；编码：007；人数：3"
    assert (
        read(xls([["险种", "比例", "月数"], ["养老", 0.08, 12]])).articles[0].text == "险种：养老；比例：8%；月数：12"
    )


def test_a_title_and_a_header_of_two_rows():
    rows = [["缴费比例表"], ["险种", "比例", ""], ["", "单位", "个人"], ["养老", "16%", "8%"]]
    merges = "".join(f'<mergeCell ref="{ref}"/>' for ref in ("1:1", "A2:A3", "B2:C2"))
    outline = read(xlsx(rows, f"<mergeCells>{merges}</mergeCells>"))
    assert (outline.title, outline.articles[0].text) == ("缴费比例表", "险种：养老；比例-单位：16%；比例-个人：8%")


def test_a_header_of_two_rows_saved_as_csv():
    assert read("险种,比例,\n,单位,个人\n养老,16%,8%").articles[0].text == "险种：养老；比例-单位：16%；比例-个人：8%"


def test_a_sheet_that_claims_a_huge_range_costs_only_its_cells():
    far = '<row r="1048576"><c r="XFD1048576"><v>9</v></c></row>'
    outline = read(xlsx([["项目", "金额"], ["补领", 20]], '<mergeCell ref="C3:XFD1048575"/>', raw_rows=far))
    assert outline.articles[0].text == "项目：补领；金额：20\n9"


@pytest.mark.parametrize("build", [xlsx, xls])
def test_rows_keep_their_numbers(build):
    rows = [["问题", "文档", "条款"], [], ["多久签注", "", 5]]
    assert workbook_rows(build(rows)) == [[["问题", "文档", "条款"], ["", "", ""], ["多久签注", "", "5"]]]


@pytest.mark.parametrize("data", [b"PK garbage", docx(["甲"]), doc(["甲"])], ids=["damaged", "docx", "doc"])
def test_rows_of_what_is_no_workbook_are_refused(data):
    with pytest.raises(UnreadableFile, match="无法读取表格"):
        workbook_rows(data)
