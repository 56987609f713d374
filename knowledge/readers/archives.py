"""Reads the XML inside .docx, .xlsx and OFD packages within the limits."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import IO, cast

from lxml import etree

from knowledge.outline.structure import UnreadableFile
from knowledge.readers.limits import (
    BODY_TOO_LARGE,
    ENCRYPTED,
    MAX_UNPACKED_BYTES,
    MAX_UPLOAD_BYTES,
    UNPACKS_TOO_LARGE,
    check_characters,
    check_elements,
)

Element = etree._Element
_CHUNK = 1 << 16


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        entries = self._zip.infolist()
        # zipfile never yields more than an entry's declared size, so the declared sizes can be trusted.
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise UnreadableFile(UNPACKS_TOO_LARGE)
        if any(entry.flag_bits & 1 for entry in entries):
            raise UnreadableFile(ENCRYPTED)
        self._entries = {entry.filename.replace("\\", "/").lstrip("/").lower(): entry for entry in entries}

    @property
    def names(self) -> list[str]:
        return list(self._entries)

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def open(self, name: str) -> IO[bytes]:
        return self._zip.open(self._entries[name.lower()])

    def read(self, name: str) -> bytes:
        if self._entries[name.lower()].file_size > MAX_UPLOAD_BYTES:
            raise UnreadableFile("文件中的图片解压后超过 100 MB 的上限。请缩小图片后上传。")
        return self.open(name).read()

    def relationships(self, name: str) -> dict[str, str]:
        """The parts that a part refers to, by their ids."""
        folder, file = posixpath.split(name)
        root = self.tree(f"{folder}/_rels/{file}.rels")
        targets = {link.get("Id", ""): link.get("Target", "") for link in ([] if root is None else root)}
        return {key: posixpath.normpath(posixpath.join(folder, path)).lstrip("/") for key, path in targets.items()}

    def tree(self, name: str) -> Element | None:
        return parse_xml(self.open(name)) if name in self else None


def elements(stream: IO[bytes]) -> Iterator[Element]:
    """Each element as it closes, without its namespace, which differs between Word's dialects."""
    _check_size(stream)
    # A picture inside a single XML file is one text longer than the parser allows by default.
    parser = etree.XMLPullParser(resolve_entities=False, remove_comments=True, remove_pis=True, huge_tree=True)
    characters = 0
    while chunk := stream.read(_CHUNK):
        parser.feed(chunk)
        for _, element in cast("Iterator[tuple[str, Element]]", parser.read_events()):
            element.tag = element.tag.rpartition("}")[2]
            if element.tag not in ("binData", "binaryData") and not len(element):
                characters += len(element.text or "")
            yield element
        check_characters(characters)
    parser.close()


def _check_size(stream: IO[bytes]) -> None:
    """Counts before parsing, so that a bomb is refused while it still costs no memory."""
    size = count = 0
    while chunk := stream.read(_CHUNK):
        size += len(chunk)
        count += chunk.count(b"<") - chunk.count(b"</") + chunk.count(b"=") // 2
        check_elements(count)
        if size > MAX_UPLOAD_BYTES:
            raise UnreadableFile(BODY_TOO_LARGE)
    stream.seek(0)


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
