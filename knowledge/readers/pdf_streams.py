"""Measures a PDF's compressed streams, which PDFium would unpack into memory whatever their size."""

import re
import zlib
from contextlib import suppress

from knowledge.outline.structure import UnreadableFile
from knowledge.readers.limits import BODY_TOO_LARGE, MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES, UNPACKS_TOO_LARGE

_STREAM = re.compile(rb"(?<!end)stream\r?\n")
_CHUNK = 4096  # unpacks to 4 MB at most


def check_streams(data: bytes) -> None:
    total = at = 0
    while match := _STREAM.search(data, at):
        is_picture = b"/Image" in data[max(at, match.start() - 1000) : match.start()].rpartition(b" obj")[2]
        inflater, size, at = zlib.decompressobj(), 0, match.end()
        with suppress(zlib.error):  # stored some other way
            while not inflater.eof and (chunk := data[at : at + _CHUNK]):
                size += len(inflater.decompress(chunk))
                at += len(chunk) - len(inflater.unused_data)
                if total + size > MAX_UNPACKED_BYTES:
                    raise UnreadableFile(UNPACKS_TOO_LARGE)
                if size > MAX_UPLOAD_BYTES and not is_picture:
                    raise UnreadableFile(BODY_TOO_LARGE)
        total += size
