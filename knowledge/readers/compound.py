"""The binary Office formats: .doc, .wps, .xls and .et, and encrypted files of the newer ones."""

import io

import olefile

from knowledge.outline.blocks import Content
from knowledge.outline.structure import UnreadableFile
from knowledge.readers.decoding import UNSUPPORTED
from knowledge.readers.limits import ENCRYPTED


def is_workbook(data: bytes) -> bool:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        return bool(file.exists("Workbook") or file.exists("Book"))


def read_compound(data: bytes) -> Content:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        if file.exists("EncryptedPackage"):
            raise UnreadableFile(ENCRYPTED)
        if file.exists("WordDocument"):
            from knowledge.readers.doc import read_doc

            return read_doc(data, file)
        if file.exists("Workbook") or file.exists("Book"):
            from knowledge.readers.xls import read_xls

            return read_xls(data)
    raise UnreadableFile(UNSUPPORTED)
