"""Reads an export of a catalogue into rows. Plain Python."""

from knowledge.items.exports.reading import read_export
from knowledge.items.exports.rows import Export, Row

__all__ = ["Export", "Row", "read_export"]
