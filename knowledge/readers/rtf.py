"""RTF, which older systems also export under the name .doc."""

import re

from striprtf.striprtf import rtf_to_text

from knowledge.outline.blocks import Content
from knowledge.readers.limits import check_characters, check_elements
from knowledge.readers.text import read_text


def read_rtf(data: bytes) -> Content:
    data = re.sub(rb"[0-9a-fA-F\r\n]{256,}", b"", data)  # pictures
    check_characters(len(data) // 4)
    check_elements(data.count(b"\\") + data.count(b"{"))
    source = re.sub(rb"[\x80-\xff]", lambda match: b"\\'%02x" % match[0][0], data).decode("ascii")
    # The library drops the labels of automatic lists, which RTF stores ready-made.
    source = re.sub(r"\\(listtext|pntext)\b ?", "", source)
    source = re.sub(r"\\cell\b", r"\\tab", re.sub(r"\\row\b", r"\\par", source))
    text: str = rtf_to_text(source, encoding="gb18030", errors="replace")  # type: ignore[no-untyped-call]
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return read_text(text.replace("\t\n", "\n"))
