import pytest

from knowledge.readers.decoding import decode
from knowledge.reading import UnreadableFile
from tests.knowledge.readers.builders import RULE, RULE_ARTICLES, read, texts

BODY = "".join(f"<p>{line}</p>" for line in RULE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "gb18030", "utf-16"])
@pytest.mark.parametrize("text", ["OK", "是", "联通", "居住证", "当场办结。", "姓名,金额\n张三,20", "居住證每年簽注"])
def test_a_short_text_is_read_exactly(text, encoding):
    assert decode(text.encode(encoding)) == text


def test_big_endian_utf16():
    assert decode("\ufeff当场\r\n办结".encode("utf-16-be")) == "当场\n办结"


def test_a_replacement_character_that_the_file_holds_is_no_damage():
    assert decode("\ufffd\ufffd\ufffd办结".encode()) == "\ufffd\ufffd\ufffd办结"


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
@pytest.mark.parametrize("declared", ["", "utf-8", "gb2312", "big5", "iso-8859-1"])
@pytest.mark.parametrize("cuts", [0, 1, 10])
def test_a_page_survives_cut_headlines_and_any_declaration(encoding, declared, cuts):
    headlines = (b"<a href='/'>" + "最新通知".encode(encoding)[:-1] + b"...</a>") * cuts
    page = f'<html><meta charset="{declared}"><nav>'.encode() + headlines + f"</nav>{BODY}".encode(encoding)
    outline = read(page)
    assert (texts(outline), outline.warnings) == (RULE_ARTICLES, [])


@pytest.mark.parametrize("encoding", ["utf-8", "gbk"])
def test_a_page_survives_a_comment_in_the_other_encoding(encoding):
    comment = "<!-- 网站统计代码开始 -->".encode("gbk" if encoding == "utf-8" else "utf-8")
    assert texts(read(b"<html>" + comment + BODY.encode(encoding))) == RULE_ARTICLES


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_a_text_with_a_cut_character_is_read_with_a_warning(encoding):
    outline = read("\n".join([*RULE, "附"]).encode(encoding)[:-1])
    assert texts(outline) == RULE_ARTICLES
    assert "1 处残缺的字符" in outline.warnings[0]


@pytest.mark.parametrize(
    "data", ["café au lait".encode("latin-1"), "\n".join(RULE).encode() + "另一种编码的文字".encode("gbk")]
)
def test_a_text_that_would_lose_words_is_refused(data):
    with pytest.raises(UnreadableFile, match="编码无法识别"):
        read(data)
