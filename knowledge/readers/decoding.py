"""Bytes to text, in the encodings that Chinese offices use.

The bytes alone decide, as pages often declare the wrong charset. No detection library is used: each either gives up
at a character that a site cut in half, or takes some short, intact files for another language.
"""

import codecs
import math
import re
from typing import NamedTuple

from knowledge.outline.structure import UnreadableFile

UNSUPPORTED = "不支持这种文件格式。请上传 Word、WPS、PDF、OFD、Excel、CSV、网页、Markdown、纯文本文件或扫描图片。"

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
# UTF-8 gives these three bytes or more, which GB18030 seldom imitates.
_WIDE = re.compile("[^\x00-\u07ff]+")


class Decoded(NamedTuple):
    text: str
    lost: int  # broken characters, left out of the text

    @property
    def wide(self) -> int:
        return sum(len(run[0]) for run in _WIDE.finditer(self.text))

    def checked(self) -> str:
        """The text, unless more than one character in a hundred broke: then the file is probably no text of ours."""
        if self.lost and self.lost > math.ceil(self.wide / 100):
            raise UnreadableFile(f"{UNSUPPORTED}如果这是文本文件，则其编码无法识别，请另存为 UTF-8 编码。")
        return self.text


def decoded(data: bytes) -> Decoded:
    if marked := _MARKS.get(data[:3]) or _MARKS.get(data[:2]):
        return _decoded_as(data, marked)
    # Nearly any bytes pass for GB18030, so it is UTF-8 that has to prove itself.
    utf8 = _decoded_as(data, "utf-8")
    return utf8 if not utf8.lost or utf8.wide > utf8.lost else _decoded_as(data, "gb18030")


def decode(data: bytes) -> str:
    return decoded(data).checked()


def _decoded_as(data: bytes, encoding: str) -> Decoded:
    text = data.decode(encoding, "ignore")
    lost = len(data.decode(encoding, "replace")) - len(text)
    return Decoded(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), lost)
