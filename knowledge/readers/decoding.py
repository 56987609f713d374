"""Bytes to text, in the encodings that Chinese offices use."""

import codecs
import re
from contextlib import suppress

from knowledge.outline.structure import UnreadableFile

UNSUPPORTED = "不支持这种文件格式。请上传 Word、WPS、PDF、OFD、Excel、CSV、网页、Markdown、纯文本文件或扫描图片。"
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\ue000-\uf8ff\ufffd]")


def decode(data: bytes) -> str:
    """Strict decoding tells these encodings apart exactly, where a statistical detector guesses on short texts."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if is_utf16 else ("utf-8-sig", "gb18030"):
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            sample = text[:20_000].rstrip("\x00")
            if len(_NOT_TEXT.findall(sample)) <= max(2, len(sample) / 20):
                return text.replace("\r\n", "\n").replace("\r", "\n")
    raise UnreadableFile(f"{UNSUPPORTED}如果这是文本文件，则其编码无法识别，请另存为 UTF-8 编码。")
