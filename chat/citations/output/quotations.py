"""Sets the source's own words as pieces."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from chat.citations import words
from chat.citations.lines import Line, Shape
from chat.citations.output.excerpts import Excerpt, Listing
from chat.citations.output.layout import row_piece, table_rule
from chat.citations.pieces import Piece

_LONGEST_LIST_IN_PASSING = 600


def quotation(excerpt: Excerpt) -> Piece:
    return Piece(*excerpt.prose(), evidence=(excerpt.evidence,), verbatim=True)


def whole(listing: Listing) -> list[Excerpt]:
    return [listing.lead, *listing.entries] if listing.lead else listing.entries


def with_whole_lists(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    listings = {excerpt.listing for excerpt in excerpts if excerpt.listing and not excerpt.listing.is_lookup_table}
    return in_context([*excerpts, *(entry for listing in listings for entry in listing.entries)])


def in_context(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Adds what the excerpts can't be read without: an item's lead-in, a lead-in's items, the rest of a checklist."""
    found = set(excerpts)
    for listing in {excerpt.listing for excerpt in excerpts if excerpt.listing}:
        is_list = listing.entries and listing.entries[0].line.shape is Shape.ITEM
        is_short = sum(len(entry.text) for entry in listing.entries) <= _LONGEST_LIST_IN_PASSING
        if is_list and (found.isdisjoint(listing.entries) or (is_short and words.REQUIREMENTS.search(listing.title))):
            found.update(listing.entries)
        found.update(filter(None, [listing.lead]))
    return sorted(found, key=lambda excerpt: excerpt.evidence)


def running(excerpts: Sequence[Excerpt]) -> list[Piece]:
    """The excerpts within one line: a piece for each passage."""
    pieces: list[Piece] = []
    for excerpt in excerpts:
        if excerpt.is_lead and excerpt.line.shape is Shape.ROW:
            continue  # each row repeats its column titles
        piece = quotation(excerpt)
        if pieces and pieces[-1].evidence[0].source == excerpt.evidence.source:
            last = pieces.pop()
            number = f"（{excerpt.line.number}）" if excerpt.line.bullet.is_markdown else ""
            label = (number or excerpt.line.bullet.write(excerpt.line.number)) if excerpt.line.number else ""
            joint = (last.tail or "；") + " " * (last.tail.isascii() and bool(last.tail))
            piece = replace(piece, text=last.text + joint + label + piece.text, evidence=last.evidence + piece.evidence)
        pieces.append(piece)
    return [piece if piece.tail[-1:] in tuple("。！？.!?") else replace(piece, tail="。") for piece in pieces]


def block(excerpts: Sequence[Excerpt]) -> Iterator[tuple[Line, Piece]]:
    """The excerpts laid out as in their passage, each with the line to write it on."""
    source_line, line = None, Line()
    for excerpt in excerpts:
        if excerpt.line is not source_line:
            source_line, line = excerpt.line, replace(excerpt.line, after_blank=excerpt.line.shape is not Shape.ROW)
            line.keeps_number = True
        piece = quotation(excerpt)
        if line.shape is Shape.ROW and excerpt.is_lead:
            line.after_blank = True
            piece = row_piece(excerpt.cells, Piece(""))
            piece = replace(piece, tail=piece.tail + table_rule(len(excerpt.cells)))
        elif line.shape is Shape.ROW:
            columns = len(excerpt.listing.lead.cells) if excerpt.listing and excerpt.listing.lead else 1
            piece = row_piece(fit(excerpt.cells, columns), piece)
        yield line, piece


def fit(cells: Sequence[str], columns: int) -> list[str]:
    """Exactly as many cells as the table has columns: a renderer would drop any more, and the badge with them."""
    padded = [*cells, *[""] * (columns - len(cells))]
    return [*padded[: columns - 1], "，".join(filter(None, padded[columns - 1 :]))]
