"""Reads the XML inside .docx, .xlsx and OFD packages within the limits."""

import io
import zipfile
from collections.abc import Iterator
from typing import IO

from lxml import etree

from knowledge.outline.structure import UnreadableFile
from knowledge.readers.limits import MAX_UNPACKED_BYTES, check_characters, check_elements

Element = etree._Element
_CHUNK = 1 << 16


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        entries = self._zip.infolist()
        # zipfile never yields more than an entry's declared size, so the declared sizes can be trusted.
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise UnreadableFile("文件解压后超过 1 GB 的上限。请删去其中的大图片或拆分后上传。")
        if any(entry.flag_bits & 1 for entry in entries):
            raise UnreadableFile("文件已加密。请去掉密码后重新上传。")
        self._entries = {entry.filename.replace("\\", "/").lstrip("/").lower(): entry for entry in entries}

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def open(self, name: str) -> IO[bytes]:
        return self._zip.open(self._entries[name.lower()])

    def tree(self, name: str) -> Element | None:
        return parse_xml(self.open(name)) if name in self else None


def elements(stream: IO[bytes]) -> Iterator[Element]:
    """Each element as it closes, without its namespace, which differs between Word's dialects."""
    parser = etree.XMLPullParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    count = characters = silent = 0
    while chunk := stream.read(_CHUNK):
        parser.feed(chunk)
        silent += len(chunk)
        for _, element in parser.read_events():
            element.tag = element.tag.rpartition("}")[2]
            count, silent = count + 1 + len(element.attrib) // 4, 0
            if element.tag != "binData":
                characters += len(element.text or "")
            yield element
        check_elements(count)
        check_characters(max(characters, silent))
    parser.close()


def parse_xml(stream: IO[bytes]) -> Element:
    for element in elements(stream):
        root = element
    return root


def attribute(element: Element | None, name: str = "val") -> str | None:
    if element is not None:
        for key, value in element.items():
            if str(key).rpartition("}")[2] == name:
                return str(value)
    return None


def number(element: Element | None, default: int, name: str = "val") -> int:
    value = attribute(element, name) or ""
    return int(value) if value.isdecimal() and len(value) < 9 else default
