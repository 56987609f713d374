import io
import struct
import subprocess
import sys
import zipfile
import zlib

import pytest
from PIL import Image

from knowledge.reading import MAX_UPLOAD_BYTES, UnreadableFile
from tests.knowledge.readers.builders import RULE, compound, doc, docx, package, pdf, read, texts, typeset, xlsx

LOCKED = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<{'11' * 32}>/U<{'22' * 32}>>>"


def claiming(size):
    data = bytearray(docx(RULE))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    return bytes(data)


def inflating(unit, megabytes):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", b"<document>" + unit * (megabytes * 2**20 // len(unit)))
    return packed.getvalue()


def huge_picture():
    file = io.BytesIO()
    Image.new("1", (9200, 9200)).save(file, "PNG")
    return file.getvalue()


def diagonal_sheet():
    columns = [a + b + c for a in "ABCDE" for b in "ABCDEFGHIJKLMNOPQRST" for c in "ABCDEFGHIJKLMNOPQRST"]
    return xlsx([], raw_rows="".join(f'<row><c r="{column}1"><v>1</v></c></row>' for column in columns))


CASES = {
    "empty": (lambda: b"", "空的"),
    "blank": (lambda: "\ufeff　\n", "没有找到正文"),
    "empty docx": (lambda: docx([]), "没有找到正文"),
    "header alone": (lambda: "问题,答案\n", "没有找到正文"),
    "cut docx": (lambda: docx(RULE)[:200], "损坏"),
    "cut doc": (lambda: doc(RULE)[:1100], "损坏"),
    "cut pdf": (lambda: pdf([typeset(RULE)])[:60], "损坏"),
    "encrypted docx": (lambda: compound({"EncryptedPackage": b"x"}), "加密"),
    "encrypted doc": (lambda: doc(RULE, flags=0x100), "加密"),
    "encrypted pdf": (lambda: pdf([typeset(RULE)], trailer=LOCKED), "加密"),
    "program": (lambda: b"MZ\x90\x00" + bytes(range(256)), "不支持"),
    "zip": (lambda: package({"a.txt": "甲"}), "压缩包"),
    "slides": (lambda: package({"[Content_Types].xml": "", "ppt/presentation.xml": ""}), "不支持"),
    "too large": (lambda: b"a" * (MAX_UPLOAD_BYTES + 1), "100 MB"),
    "zip bomb": (lambda: claiming(2**30 + 1), "1 GB"),
    "zip that understates its size": (lambda: claiming(50), "损坏"),
    "element bomb": (lambda: inflating(b"<p/>", 16), "300 万个排版元素"),
    "text bomb": (lambda: inflating(b" ", 101), "100 MB"),
    "PDF bomb": (lambda: pdf([zlib.compress(bytes(101 * 2**20), 1).decode("latin-1")]), "100 MB"),
    "too many pages": (lambda: pdf([""] * 3001), "3000 页"),
    "too many lines": (lambda: "甲\n" * 700_000, "30 万行"),
    "too many cells": (diagonal_sheet, "100 万个单元格"),
    "too many spanned cells": (lambda: "<table>" + "<tr><td colspan=250 rowspan=999>甲<td>乙" * 999, "单元格"),
    "too many pixels": (huge_picture, "像素"),
}


PAST_LIMITS = [case for case in CASES if "bomb" in case or case.startswith("too ")]
CAPPED_READER = """
import pathlib, resource, sys
from knowledge.reading import UnreadableFile, read_document
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
for path in map(pathlib.Path, sys.argv[1:]):
    try:
        read_document(path.read_bytes(), path.name)
    except UnreadableFile as error:
        print(error)
"""


def test_input_past_a_limit_is_refused_within_a_gigabyte_of_memory(tmp_path):
    for case in PAST_LIMITS:
        content = CASES[case][0]()
        (tmp_path / case).write_bytes(content.encode() if isinstance(content, str) else content)
    command = [sys.executable, "-c", CAPPED_READER, *(tmp_path / case for case in PAST_LIMITS)]
    refusals = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for case, refusal in zip(PAST_LIMITS, refusals, strict=True):
        assert CASES[case][1] in refusal


@pytest.mark.parametrize("case", [case for case in CASES if case not in PAST_LIMITS])
def test_a_bad_file_is_refused_with_its_cause(case):
    build, cause = CASES[case]
    with pytest.raises(UnreadableFile, match=cause):
        read(build())


def test_xml_entities_are_not_expanded(tmp_path):
    (tmp_path / "private").write_text("不应读出")
    doctype = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private").as_uri()}">]>'
    document = f"{doctype}<d><body><p><r><t>当场办结。&e;</t></r></p></body></d>"
    assert texts(read(package({"word/document.xml": document}))) == {"正文": "当场办结。"}
