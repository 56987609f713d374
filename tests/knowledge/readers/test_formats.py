import quopri
import subprocess
import sys

import pytest

from tests.knowledge.readers.builders import RULE, RULE_ARTICLES, doc, docx, ofd, paragraph, pdf, read, texts, typeset

PAGE = "<html><body>" + "".join(f"<p>{line}</p>" for line in RULE) + "</body></html>"
RTF = "".join("".join(f"\\'{byte:02x}" for byte in line.encode("gbk")) + "\\par\n" for line in RULE)
FILES = {
    "text": "\n".join(RULE),
    "text with a BOM and CRLF": "\ufeff" + "\r\n\r\n".join(RULE),
    "UTF-16": "\n".join(RULE).encode("utf-16"),
    "GB18030": "\n".join(RULE).encode("gb18030"),
    "narrow punctuation": "\n".join(RULE).translate(str.maketrans("（）：；", "():;")),
    "Markdown": "---\nlayout: page\n---\n# "
    + "\n\n".join(RULE).replace("第一条 ", "**第一条**").replace("第一章", "## 第一章"),
    "docx": docx(RULE),
    "doc": doc(RULE),
    "Word 2003 XML": '<?xml version="1.0"?><w:wordDocument xmlns:w="w"><w:body>'
    + "".join(map(paragraph, RULE))
    + "</w:body></w:wordDocument>",
    "RTF": "{\\rtf1\\ansi\\ansicpg1252{\\fonttbl{\\f0\\fnil\\fcharset134 SimSun;}}\\f0 " + RTF + "}",
    "HTML": PAGE,
    "HTML in GBK": PAGE.encode("gbk"),
    "MHT": b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html\n'
    b"Content-Transfer-Encoding: quoted-printable\n\n" + quopri.encodestring(PAGE.encode()) + b"\n--b--\n",
    "PDF": pdf([typeset(RULE)]),
    "OFD": ofd(RULE),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_articles_whatever_its_extension(kind):
    outline = read(FILES[kind], "改过名.docx")
    assert (outline.title, texts(outline), outline.warnings) == (RULE[0], RULE_ARTICLES, [])
    assert [article.chapter for article in outline.articles] == ["第一章 总则", "第一章 总则", "第二章 附则"]


def test_rare_characters_in_gb18030_are_read_exactly():
    assert read("联系人为王喆和刘䶮，住𠮷祥路。".encode("gb18030")).articles[0].text == "联系人为王喆和刘䶮，住𠮷祥路。"


def test_a_doc_that_the_converter_rejects_still_gives_its_words():
    outline = read(doc(RULE, well_formed=False))
    assert texts(outline) == RULE_ARTICLES
    assert "自动编号" in outline.warnings[0]


def test_markup_in_a_text_stays_text():
    outline = read(["# <img src=x onerror=alert(1)>办法", "第一条 <img src=x onerror=alert(1)>不得执行。"])
    assert outline.title == "<img src=x onerror=alert(1)>办法"
    assert texts(outline) == {"第一条": "<img src=x onerror=alert(1)>不得执行。"}


def test_the_name_is_the_title_only_when_the_text_has_none():
    assert read("居住证每年签注一次。", "资料/签注\0说明\ud800.txt").title == "签注说明"


def test_importing_the_reader_loads_no_format_library():
    libraries = {"rapidocr", "pypdfium2", "doc2docx", "xlrd", "lxml", "PIL", "django"}
    script = f"import sys, knowledge.reading; print(set(sys.modules) & {libraries})"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
