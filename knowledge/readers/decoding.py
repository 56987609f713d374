"""Bytes to text, in the encodings that Chinese offices use.

The bytes decide, as pages often declare the wrong charset. No detection library is used: each either gives up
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
_WIDE = re.compile("[^\x00-\u07ff\ufffd]+")
_UNMARKED_UTF16 = re.compile(rb"(?:[\t-~]\x00){3}")
# Big5 passes for GB18030, but much of it falls among the user-defined characters.
_USER_DEFINED = re.compile("[\ue000-\ue765]")
_DECLARED = re.compile(rb"(?i)charset\s*=\s*[\"']?(?:windows-1252|iso-8859-1\b|utf-?8|gb)")
_NUMERAL = r"\d〇零一二两三四五六七八九十百千万"
_DROPPED = re.compile(rf"(?<![{_NUMERAL}\ufffd])(?<!\d[.,])\ufffd+")


class Decoded(NamedTuple):
    text: str
    lost: int  # broken characters, left out of the text or, after a number, marked in it
    is_foreign: bool = False  # in some other encoding, so the text is garbage

    @property
    def wide(self) -> int:
        return sum(len(run[0]) for run in _WIDE.finditer(self.text))

    def checked(self, *, any_loss: bool = False) -> str:
        """The text, unless more than one character in a hundred broke: then the file is probably no text of ours."""
        if self.is_foreign or (self.lost and not any_loss and self.lost > math.ceil(self.wide / 100)):
            raise UnreadableFile(f"{UNSUPPORTED}如果这是文本文件，则其编码无法识别，请另存为 UTF-8 编码。")
        return self.text


def decoded(data: bytes) -> Decoded:
    if marked := _MARKS.get(data[:3]) or _MARKS.get(data[:2]):
        return _decoded_as(data, marked)
    utf8 = _decoded_as(data, "utf-8")
    # Nearly any bytes pass for GB18030, so it is UTF-8 that has to prove itself.
    if utf8.wide > utf8.lost:
        return utf8
    if _UNMARKED_UTF16.search(data):  # Only its ASCII survives the loss of the NULs.
        return utf8._replace(is_foreign=bool(utf8.lost) or data.count(0) < len(data) // 2)
    if not utf8.lost:
        return utf8
    chinese = _decoded_as(data, "gb18030")
    if _is_western(data):
        is_sure = not chinese.lost or _DECLARED.search(data[:8192])
        return _decoded_as(data, "cp1252")._replace(is_foreign=not is_sure)
    return chinese._replace(is_foreign=len(_USER_DEFINED.findall(chinese.text)) > max(2, chinese.wide / 20))


def decode(data: bytes) -> str:
    return decoded(data).checked()


def _is_western(data: bytes) -> bool:
    """Its bytes beyond ASCII mostly stand alone, where those of Chinese come in runs."""
    lengths = [len(run) for run in re.findall(rb"[\x80-\xff]+", data[:1_000_000])]
    return lengths.count(1) * 2 > sum(lengths)


def _decoded_as(data: bytes, encoding: str) -> Decoded:
    text = data.decode(encoding, "replace")
    if lost := len(text) - len(data.decode(encoding, "ignore")):
        text = _DROPPED.sub("", text)  # The mark stays after a number, lest 3–5 become 35.
    return Decoded(text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"), lost)
