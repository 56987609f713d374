"""Picks the reader from a file's content."""

from collections.abc import Callable

from knowledge.outline.blocks import Content
from knowledge.readers.decoding import decode
from knowledge.readers.text import read_text

Progress = Callable[[int, int], None]


def read_content(data: bytes, progress: Progress, ocr: bool) -> Content:
    if data.startswith(b"PK"):
        from knowledge.readers.archives import Archive
        from knowledge.readers.word import read_docx

        return read_docx(Archive(data), "word/document.xml")
    return read_text(decode(data))
