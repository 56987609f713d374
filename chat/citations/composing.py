"""Decides what a citizen sees of each checked statement: its words with a badge, the source's words, or nothing."""

from collections.abc import Sequence
from dataclasses import replace

from chat.citations import quotations, roles, substitutes, words
from chat.citations.checklists import Checked, Checklists, Completion
from chat.citations.excerpts import Excerpt, Excerpts
from chat.citations.findings import Evidence, Finding, Reason
from chat.citations.layout import Layout, row_piece, table_rule
from chat.citations.lines import Line, Shape
from chat.citations.pieces import Claim, Grounds, Piece, Style
from chat.citations.statements import Role, Statement

_OTHER_SOURCE = "另一份资料的规定不同："
_FULL_PROVISION = "完整要求以原文为准："
_ENTRY_OMITTED = "（以上清单有未能核实的内容，已略去，请向办理机构确认。）"


class Composer:
    def __init__(self, grounds: Grounds) -> None:
        self._allows_advice = grounds.style is Style.KNOWLEDGE
        self._excerpts = Excerpts(grounds.passages)
        self._checklists = Checklists(self._excerpts)
        self._layout = Layout()
        self._claims: dict[Statement, Claim] = {}
        self._quoted: set[Excerpt] = set()  # shown word for word, by us or by the model
        self._ours: set[Excerpt] = set()
        self._waiting: list[tuple[Checked, Piece]] = []  # headings and lead-ins with nothing under them yet
        self._replaced_leads: set[Statement] = set()
        self._entry_shown = self._entry_omitted = False
        self._pieces: list[Piece] = []

    @property
    def claims(self) -> list[Claim]:
        return list(self._claims.values())

    def add(self, statement: Statement, finding: Finding | None) -> list[Piece]:
        for step in self._checklists.add(Checked(statement, finding)):
            self._take(step)
        return self._release()

    def close(self) -> list[Piece]:
        for step in self._checklists.close():
            self._take(step)
        self._abandon_waiting(())
        return self._release()

    def _release(self) -> list[Piece]:
        pieces, self._pieces = self._pieces, []
        return pieces

    def _take(self, step: Checked | Completion) -> None:
        if isinstance(step, Completion):
            self._complete(step)
            return
        statement, finding = step.statement, step.finding
        self._abandon_waiting(statement.above)
        if finding and statement.is_entry:
            self._prefer_source_lead(finding)
        self._layout.see(statement.line)
        if statement.role is not Role.CLAIM and statement.role is not Role.ASIDE:
            self._entry_shown = self._entry_omitted = False
        if finding is None or _merely_introduces(step):
            self._show(replace(step, finding=None), Piece(""))
            return
        sentence, marker = statement.sentence, statement.wording.marks.grade(finding)
        self._claims[statement] = Claim(sentence.written, sentence.start, sentence.end, finding, marker, shown=False)
        if step.is_supported:
            self._confirm(step, finding)
        elif statement.role is Role.TABLE_HEADER:
            self._show(substitutes.with_titles_only(step), Piece(""))
        elif step.gives_way:
            return
        elif finding.reason is not Reason.NO_BASIS and finding.evidence:
            self._substitute(step, finding.evidence)
        elif finding.reason is Reason.NO_BASIS and self._allows_advice and not self._follows_quotation(statement):
            self._show(step, Piece("", advice=True))
        else:
            self._entry_omitted |= statement.is_entry

    def _follows_quotation(self, statement: Statement) -> bool:
        """An entry under a lead-in that gave way would read as part of the source's words."""
        return statement.is_entry and not self._replaced_leads.isdisjoint(statement.above)

    def _prefer_source_lead(self, entry: Finding) -> None:
        """The source's items never stand under a lead-in that has no basis: its own list is given instead."""
        listings = (excerpt.listing for excerpt in self._excerpts.touching(entry.evidence))
        lead = next((listing.lead for listing in listings if listing and listing.lead), None)
        if lead and lead.line.shape is not Shape.ROW and self._waiting and self._waiting[-1][1].advice:
            self._substitute(self._waiting.pop()[0], (lead.evidence,))

    def _confirm(self, step: Checked, finding: Finding) -> None:
        statement, is_verbatim = step.statement, finding.reason is Reason.QUOTATION
        sources = self._excerpts.touching(finding.evidence)
        is_prose = statement.role is Role.CLAIM and not statement.is_entry
        repeats = self._follows_quotation(statement) or (is_verbatim and is_prose)
        if sources and self._ours.issuperset(sources) and (repeats or self._says_all(statement, sources)):
            return
        self._quoted.update(excerpt for excerpt in sources if self._says_all(statement, [excerpt]))
        self._show(step, Piece("", evidence=finding.evidence, verbatim=is_verbatim))

    @staticmethod
    def _says_all(statement: Statement, sources: Sequence[Excerpt]) -> bool:
        said = words.squeeze(statement.wording.plain)
        return all(words.squeeze(excerpt.text) in said for excerpt in sources)

    def _show(self, step: Checked, badges: Piece) -> None:
        """Shows the model's own words, or keeps them waiting if they introduce something."""
        statement, wording = step.statement, step.statement.wording
        badges = replace(badges, apps=wording.marks.apps)
        piece = replace(badges, text=wording.markdown, tail=wording.stop)
        if statement.line.shape is Shape.ROW:
            row = [cell.markdown for cell in wording.cells]
            piece = row_piece(quotations.fit(row, substitutes.column_count(statement)), badges)
        if statement.role is Role.TABLE_HEADER:
            statement.line.after_blank = True
            self._waiting.append((step, replace(piece, tail=piece.tail + table_rule(len(wording.cells)))))
        elif statement.role in (Role.HEADING, Role.LEAD_IN):
            self._waiting.append((step, piece))
        elif statement.role is Role.CLAIM or self._allows_advice:
            if not badges.evidence and statement.line.shape is Shape.PARAGRAPH and self._follows_loss(statement):
                self._abandon_waiting(())
            self._write_waiting()
            self._write_own(step, piece)

    def _follows_loss(self, statement: Statement) -> bool:
        """Closing advice or a farewell must not pass for the content of a heading whose content was refused."""
        last = next((claim for other, claim in reversed(self._claims.items()) if other is not statement), None)
        is_lost = last is not None and any(step.statement.sentence.start < last.start for step, _ in self._waiting[-1:])
        return is_lost and (
            (statement.line.after_blank and statement.sentence.opens_line) or statement.role is Role.ASIDE
        )

    def _write_own(self, step: Checked, piece: Piece) -> None:
        statement = step.statement
        other = self._fresh(self._excerpts.touching(step.finding.disagreeing)) if step.finding else []
        pieces = [piece]
        if other and statement.role is Role.CLAIM:
            beside = [Piece(_OTHER_SOURCE), *quotations.running(other)]
            self._note_quoted(other)
            if statement.line.shape is Shape.ROW:
                pieces = [replace(piece, tail="；"), *beside[:-1], replace(beside[-1], tail=piece.tail)]
            else:
                pieces = [replace(piece, tail=piece.tail or "。"), *beside]
        self._write(statement.line, pieces)
        self._entry_shown |= statement.is_entry
        if statement in self._claims:
            self._claims[statement] = replace(self._claims[statement], shown=True)

    def _write(self, line: Line, pieces: Sequence[Piece]) -> None:
        self._pieces += self._layout.write(line, pieces)

    def _write_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        for step, piece in waiting:
            self._write_own(step, piece)

    def _abandon_waiting(self, above: Sequence[Statement]) -> None:
        """Drops what introduces nothing. A lead-in that stated a fact leaves the source's words."""
        while self._waiting and not any(self._waiting[-1][0].statement.sentence is s.sentence for s in above):
            step, _ = self._waiting.pop()
            if step.finding and step.is_supported and step.statement.role is Role.LEAD_IN:
                self._quoted.difference_update(set(self._excerpts.touching(step.finding.evidence)) - self._ours)
                self._substitute(step, step.finding.evidence)

    def _fresh(self, excerpts: Sequence[Excerpt]) -> list[Excerpt]:
        """The excerpts in their context, less what the citizen has already read."""
        if self._quoted.issuperset(excerpts) and not any(excerpt.is_lead for excerpt in excerpts):
            return []
        fresh = {e for e in quotations.in_context(excerpts) if e not in self._quoted and not e.is_lead}
        leads = {excerpt.listing.lead for excerpt in fresh if excerpt.listing and excerpt.listing.lead}
        return sorted(fresh | leads, key=lambda excerpt: excerpt.evidence)

    def _note_quoted(self, excerpts: Sequence[Excerpt]) -> None:
        self._quoted.update(excerpts)
        self._ours.update(excerpts)

    def _substitute(self, step: Checked, evidence: Sequence[Evidence]) -> None:
        statement = step.statement
        sources = self._excerpts.touching(evidence)
        items = [e for e in sources if e.listing and e.listing is step.listing and not e.is_lead]
        excerpts = [e for e in items if e not in self._quoted] if items and statement.is_entry else self._fresh(sources)
        replacement = " ".join(excerpt.text for excerpt in excerpts or sources)
        self._claims[statement] = replace(self._claims[statement], replacement=replacement)
        if statement.role is Role.LEAD_IN:
            self._replaced_leads.add(statement)
        if not excerpts:
            return
        self._write_waiting()
        self._note_quoted(excerpts)
        self._entry_shown |= statement.is_entry
        line = Line() if statement.line.shape is Shape.HEADING else statement.line
        opens_list = statement.role is Role.LEAD_IN and any(excerpt.is_lead for excerpt in excerpts)
        if opens_list and line.shape is Shape.PARAGRAPH and not line.inside:
            self._write_block(excerpts)
        else:
            self._write(line, substitutes.in_place_of(statement, excerpts))

    def _write_block(self, excerpts: Sequence[Excerpt]) -> None:
        for line, piece in quotations.block(excerpts):
            self._write(line, [piece])

    def _complete(self, completion: Completion) -> None:
        last = completion.last
        entries = [excerpt for excerpt in completion.entries if excerpt not in self._quoted]
        provisions = self._fresh(completion.provisions)
        if entries or provisions:
            self._abandon_waiting(last.above)
        for count, entry in enumerate(entries, 1):
            self._write_waiting()
            line = replace(last.line, number=last.line.number + count if last.line.number else 0, after_blank=False)
            self._write(line, substitutes.further_entry(last, entry))
        if provisions:
            self._waiting = [(step, piece) for step, piece in self._waiting if step.statement.role is Role.HEADING]
            self._write_waiting()
            line = Line(inside=last.line.inside)
            self._write(line, [Piece(_FULL_PROVISION)] * self._entry_shown + quotations.running(provisions))
        elif self._entry_omitted and self._entry_shown and not entries:
            self._write(Line(inside=last.line.inside), [Piece(_ENTRY_OMITTED)])
        self._note_quoted([*entries, *provisions])
        self._entry_shown = self._entry_omitted = False


def _merely_introduces(step: Checked) -> bool:
    """An unconfirmed lead-in needs no badge if its facts are all in the items, which are checked with it."""
    is_harmless = step.finding is not None and step.finding.reason in (Reason.NO_BASIS, Reason.UNCONFIRMED)
    return is_harmless and step.statement.role is Role.LEAD_IN and roles.only_introduces(step.statement.wording.plain)
