from tests.knowledge.readers.builders import docx, paragraph, read, run, texts, word_table

NUMBERING = """
<w:abstractNum w:abstractNumId="0">
  <w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="chineseCountingThousand"/><w:lvlText w:val="第%1条"/></w:lvl>
  <w:lvl w:ilvl="1"><w:start w:val="1"/><w:numFmt w:val="japaneseCounting"/><w:lvlText w:val="（%2）"/></w:lvl>
</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/>
  <w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride></w:num>"""


def numbered(list_id, level=0):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'


def test_automatic_labels_are_those_that_word_shows():
    body = [
        ("甲：", 1, 0),
        ("子；", 1, 1),
        ("丑。", 1, 1),
        ("乙：", 1, 0),
        ("寅。", 1, 1),
        ("另款。", 0, 0),
        ("丙。", 2, 0),
    ]
    outline = read(
        docx(["某某办法", *(paragraph(text, numbered(*place)) for text, *place in body)], numbering=NUMBERING)
    )
    assert texts(outline) == {
        "第一条": "甲：\n（一）子；\n（二）丑。",
        "第二条": "乙：\n（一）寅。\n另款。",
        "第十一条": "丙。",
    }


def test_numbering_is_inherited_through_styles():
    styles = f'<w:style w:styleId="a"><w:pPr>{numbered(1)}</w:pPr></w:style>'
    styles += '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>'
    body = [paragraph(text, '<w:pStyle w:val="b"/>') for text in ("甲。", "乙。")]
    assert texts(read(docx(["某某办法", *body], numbering=NUMBERING, styles=styles))) == {
        "第一条": "甲。",
        "第二条": "乙。",
    }


def test_tracked_changes_are_read_as_accepted_with_a_warning():
    change = f"<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>{run('15')}</w:ins>"
    outline = read(docx(["某某办法", f"<w:p>{run('第一条 应在')}{change}{run('日内办结。')}</w:p>"]))
    assert texts(outline) == {"第一条": "应在15日内办结。"}
    assert "修订" in outline.warnings[0]


def test_a_text_box_is_read_once():
    box = f"<w:txbxContent>{paragraph('请先预约。')}</w:txbxContent>"
    drawing = (
        f"<w:r><w:AlternateContent><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:AlternateContent></w:r>"
    )
    assert texts(read(docx(["办理须知", f"<w:p>{run('周一办理。')}{drawing}</w:p>"]))) == {
        "正文": "周一办理。\n请先预约。"
    }


def test_merged_cells_are_not_duplicated():
    wide, top, rest = '<w:gridSpan w:val="2"/>', '<w:vMerge w:val="restart"/>', "<w:vMerge/>"
    rows = [
        ["类别", "材料", "份数"],
        [("身份", top), "身份证", "1"],
        [("", rest), "户口簿", "1"],
        ["住所", ("免提交", wide)],
    ]
    assert read(docx(["材料清单", word_table(rows)])).articles[0].text.split("\n") == [
        "类别：身份；材料：身份证；份数：1",
        "类别：身份；材料：户口簿；份数：1",
        "类别：住所；材料、份数：免提交",
    ]


def test_row_180_of_a_long_table_keeps_its_header():
    rows = [["项目", "收费标准"], *([f"项目{n}", f"{n}元"] for n in range(1, 201))]
    outline = read(docx(["某某办法", "第一条 收费见下表。", word_table(rows), "第二条 不得加收。"]))
    (found,) = [article for article in outline.articles if "项目：项目180；收费标准：180元" in article.text.split("\n")]
    assert found.clause.startswith("附表（第一条）")
    assert len(found.text) < 1000
    assert texts(outline)["第一条"] == "收费见下表。"
