"""Fits the source's words into the place of a refused sentence, list item or table row."""

from collections.abc import Sequence
from dataclasses import replace

from chat.citations import words
from chat.citations.escaping import escape_markdown
from chat.citations.lines import Shape, cells
from chat.citations.output import quotations
from chat.citations.output.checklists import Checked
from chat.citations.output.excerpts import Excerpt
from chat.citations.output.layout import row_piece
from chat.citations.pieces import Piece
from chat.citations.reply import roles
from chat.citations.reply.statements import Role, Statement
from knowledge.text.clause_numbers import clauses_named


def column_count(statement: Statement) -> int:
    header = next((s for s in reversed(statement.above) if s.role is Role.TABLE_HEADER), statement)
    return len((statement if statement.role is Role.TABLE_HEADER else header).wording.cells)


def with_titles_only(step: Checked) -> Checked:
    """A table header without the cells that state something."""
    wording = step.statement.wording
    titles = tuple(cell if _is_safe_title(cell.plain) else replace(cell, markdown="说明") for cell in wording.cells)
    return Checked(replace(step.statement, wording=replace(wording, cells=titles)), None)


def _is_safe_title(text: str) -> bool:
    return roles.is_column_title(text) and "《" not in text and not clauses_named(text)


def _is_about(label: str, excerpts: Sequence[Excerpt]) -> bool:
    terms = words.terms(label)
    return len(terms & words.terms(" ".join(excerpt.text for excerpt in excerpts))) * 2 > len(terms)


def in_place_of(statement: Statement, excerpts: Sequence[Excerpt]) -> list[Piece]:
    wording = statement.wording
    if statement.line.shape is Shape.ROW:
        is_kept = _is_about(wording.cells[0].plain, excerpts) and _is_safe_title(wording.cells[0].plain)
        return _in_row(statement, excerpts, wording.cells[0].markdown if is_kept else "")
    pieces = quotations.running(excerpts)
    if statement.is_entry and wording.stop in ("", "；", ";") and pieces:
        pieces[-1] = replace(pieces[-1], tail=wording.stop)
    label, colon, _ = wording.plain.partition("：")
    is_apt = roles.names_topic(label) or (roles.is_label(label) and _is_about(label, excerpts))
    if colon and statement.sentence.opens_line and is_apt and _is_safe_title(label):
        stars = "**" * wording.markdown.startswith("**")
        return [Piece(f"{stars}{escape_markdown(label)}{stars}", colon), *pieces]
    return pieces


def further_entry(last: Statement, entry: Excerpt) -> list[Piece]:
    """A source's item that the model's list or table lacks, in the manner of its last entry."""
    if last.line.shape is Shape.ROW:
        return _in_row(last, [entry], "")
    piece = quotations.quotation(entry)
    return [piece if last.wording.stop else replace(piece, tail="")]


def _in_row(statement: Statement, excerpts: Sequence[Excerpt], subject: str) -> list[Piece]:
    """The source's words as a row of the model's table: cell for cell if the columns are the same."""
    columns = column_count(statement)
    titles = [cell.markdown.strip("*") for cell in statement.above[-1].wording.cells] if statement.above else []
    rows = [excerpt for excerpt in excerpts if not (excerpt.is_lead and excerpt.line.shape is Shape.ROW)]
    lead = rows[0].listing.lead if rows and rows[0].listing else None
    if len(rows) == 1 and lead and lead.line.shape is Shape.ROW:
        first = 1 if words.SERIAL.fullmatch(cells(lead.text)[0]) else 0
        if lead.cells[first:] == titles:
            return [row_piece(quotations.fit(rows[0].cells[first:], columns), quotations.quotation(rows[0]))]
    pieces = quotations.running(excerpts)
    before = [subject] if subject and columns > 1 else []
    pieces[0] = replace(pieces[0], text="| " + " | ".join([*before, pieces[0].text]))
    pieces[-1] = replace(pieces[-1], tail=" |" + " — |" * (columns - len(before) - 1))
    return pieces
