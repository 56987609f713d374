"""Decides what a citizen sees of each checked statement: its words with a badge, the source's words, or nothing."""

from collections.abc import Sequence
from dataclasses import replace

from chat.citations import words
from chat.citations.findings import Finding, Kind, Reason
from chat.citations.lines import Line, Shape
from chat.citations.output import quotations, substitutes
from chat.citations.output.checklists import Checked, Checklists, Completion
from chat.citations.output.excerpts import Excerpt, Excerpts
from chat.citations.output.layout import row_piece, table_rule
from chat.citations.output.page import Page, says_all
from chat.citations.output.sense import LEFT_OUT, PROVISO_LEFT_OUT, Sense
from chat.citations.pieces import Claim, Grounds, Inference, Piece, Style
from chat.citations.reply import roles
from chat.citations.reply.statements import Role, Statement

_HARMLESS = (Reason.NO_BASIS, Reason.UNCONFIRMED, Reason.UNCHECKED, Reason.REQUIREMENT)
_RULE_FOLLOWS = "相关规定："
_FULL_PROVISION = "完整要求以原文为准："
_ENTRY_OMITTED = "（以上清单有未能核实的内容，已略去，请向办理机构确认。）"


class Composer:
    def __init__(self, grounds: Grounds) -> None:
        self._allows_advice = grounds.style is Style.KNOWLEDGE
        self._excerpts = Excerpts(grounds.passages)
        self._checklists = Checklists(self._excerpts)
        self._page = Page(self._excerpts)
        self._sense = Sense()
        self._claims: dict[Statement, Claim] = {}
        self._refused_leads: dict[Statement, bool] = {}  # whether the source's own list took its place
        self._listed: set[tuple[tuple[Statement, ...], Excerpt]] = set()  # source items given in the model's lists

    @property
    def claims(self) -> list[Claim]:
        return [replace(claim, shown=self._page.shows(statement)) for statement, claim in self._claims.items()]

    def add(self, statement: Statement, finding: Finding | None) -> list[Piece]:
        for step in self._checklists.add(Checked(statement, finding)):
            self._take(step)
        return self._page.release()

    def close(self) -> list[Piece]:
        for step in self._checklists.close():
            self._take(step)
        self._abandon_waiting(())
        self._give_owed_rules()
        if self._sense.has_gap and self._page.shown | self._page.cited:
            self._page.write(Line(), [Piece(LEFT_OUT)])
        return self._page.release()

    def _take(self, step: Checked | Completion) -> None:
        if isinstance(step, Completion):
            self._complete(step)
            return
        statement, finding = step.statement, step.finding
        self._abandon_waiting(statement.above)
        is_apart = statement.line.shape is Shape.PARAGRAPH and not statement.line.inside
        if is_apart and finding and finding.kind in (Kind.ADVICE, Kind.NOT_COVERED):
            self._give_owed_rules()
        self._page.layout.see(statement.line)
        if finding is None or _merely_introduces(step):
            self._show(replace(step, finding=None), Piece(""))
            return
        sentence, marker = statement.sentence, statement.wording.marks.grade(finding)
        self._claims[statement] = Claim(sentence.written, sentence.start, sentence.end, finding, marker)
        sources = [] if finding.reason is Reason.NO_BASIS else self._excerpts.touching(finding.evidence)
        if finding.is_inference:
            self._infer(step, finding, sources)
            return
        if statement.is_entry:
            self._prefer_source_lead(sources)
        if self._is_orphan(statement):
            self._note_replacement(statement, sources)
            self._quote_for_orphan(statement, sources)
        elif step.is_supported:
            self._confirm(step, finding, sources)
        else:
            self._refuse(step, finding, sources)

    def _infer(self, step: Checked, finding: Finding, rules: list[Excerpt]) -> None:
        """An inference is shown only with its rule, and a refuted one leaves the rule alone."""
        statement = step.statement
        is_sound = finding.stands and not self._sense.undermines(statement, finding) and not self._is_orphan(statement)
        is_shown = is_sound and bool(rules) and self._allows_advice
        self._sense.owe(rules, exactly=not is_shown)
        if is_shown:
            inference = Inference.CHECKED if step.is_supported else Inference.UNCHECKED
            self._show(step, Piece("", advice=True, inference=inference))
        elif statement.role is Role.TABLE_HEADER:
            self._show(substitutes.with_titles_only(step), Piece(""))
        else:
            self._note_replacement(statement, rules)
            self._sense.lose(finding)
            self._sense.has_gap = True

    def _give_owed_rules(self) -> None:
        if excerpts := self._page.unread(self._sense.settle(self._page.cited)):
            waiting, self._page.waiting = self._page.waiting, []
            self._page.write(Line(), [Piece(_RULE_FOLLOWS), *quotations.running(excerpts)], excerpts)
            self._page.waiting = waiting
            self._page.layout.end_paragraph()

    def _confirm(self, step: Checked, finding: Finding, sources: list[Excerpt]) -> None:
        statement, is_verbatim = step.statement, finding.reason is Reason.QUOTATION
        if statement.is_entry and any(excerpt.listing for excerpt in sources):
            given = {(statement.above, excerpt) for excerpt in sources if says_all(statement, [excerpt])}
            repeats = bool(given) and given <= self._listed
            self._listed |= given
        else:
            is_copy = statement.role is Role.CLAIM and (is_verbatim or says_all(statement, sources))
            repeats = is_copy and bool(sources) and self._page.quoted_by_us.issuperset(sources)
        if not repeats:
            self._show(step, Piece("", evidence=finding.evidence, verbatim=is_verbatim))
        if rest := self._page.unread(self._checklists.given_in_part(step)):
            full_stop = [] if statement.wording.stop else [Piece("", "。")]
            self._page.write(statement.line, [*full_stop, Piece(_FULL_PROVISION), *_in_full(rest)], rest)

    def _refuse(self, step: Checked, finding: Finding, sources: list[Excerpt]) -> None:
        role = step.statement.role
        if role is Role.TABLE_HEADER:
            self._show(substitutes.with_titles_only(step), Piece(""))
        elif step.gives_way:
            self._note_replacement(step.statement, sources)
        elif finding.reason is Reason.NO_BASIS and self._allows_advice:
            self._show(step, Piece("", advice=finding.kind not in (Kind.NOT_COVERED, Kind.RESTATED)))
        else:
            self._substitute(step, sources)
            self._sense.lose(finding)
            if not sources and finding.reason is not Reason.NO_BASIS:
                self._mark_gap(step.statement)

    def _mark_gap(self, statement: Statement) -> None:
        """Without its 但是, the sentence before would promise too much."""
        if words.PROVISO.match(statement.wording.plain) and statement.line.shape is Shape.PARAGRAPH:
            self._page.write(statement.line, [Piece(PROVISO_LEFT_OUT)])
        else:
            self._sense.has_gap = True

    def _show(self, step: Checked, badges: Piece) -> None:
        """Shows the model's own words, or keeps them waiting if they introduce something."""
        step = self._sense.carry_on(step) if step.statement.role is Role.CLAIM else step
        statement, wording = step.statement, step.statement.wording
        badges = replace(badges, apps=wording.marks.apps)
        piece = replace(badges, text=wording.markdown, tail=wording.stop)
        if badges.apps and wording.stop in ("：", ":"):  # the colon leads to the badge
            piece = replace(piece, text=piece.text + piece.tail, tail="")
        if statement.line.shape is Shape.ROW:
            row = [cell.markdown for cell in wording.cells]
            piece = row_piece(quotations.fit(row, substitutes.column_count(statement)), badges)
        if statement.role is Role.TABLE_HEADER:
            statement.line.after_blank = True
            self._page.waiting.append(
                (
                    step,
                    replace(
                        piece, tail=piece.tail + table_rule(len(wording.cells) + bool(statement.line.serial_title))
                    ),
                )
            )
        elif statement.role in (Role.HEADING, Role.LEAD_IN):
            self._page.waiting.append((step, piece))
        elif statement.role is Role.CLAIM or self._allows_advice:
            if not badges.evidence and statement.line.shape is Shape.PARAGRAPH and self._follows_loss(statement):
                self._abandon_waiting(())
            self._page.write_own(step, piece)

    def _follows_loss(self, statement: Statement) -> bool:
        """Closing advice or a farewell must not pass for the content of a heading whose content was refused."""
        last = next(
            (claim for claim in reversed(self._claims.values()) if claim.start != statement.sentence.start), None
        )
        if not last or not self._page.waiting or last.start <= self._page.waiting[-1][0].statement.sentence.start:
            return False
        return statement.role is Role.ASIDE or (statement.line.after_blank and statement.sentence.opens_line)

    def _abandon_waiting(self, above: Sequence[Statement]) -> None:
        """Drops what introduces nothing. A lead-in that stated a fact leaves the source's words."""
        waiting = self._page.waiting
        while waiting and not any(waiting[-1][0].statement.sentence is upper.sentence for upper in above):
            step, piece = waiting.pop()
            if piece.evidence and step.statement.role is Role.LEAD_IN:
                self._substitute(step, self._excerpts.touching(piece.evidence))
            waiting = self._page.waiting

    def _prefer_source_lead(self, sources: Sequence[Excerpt]) -> None:
        """The source's items never stand under a lead-in that has no basis: its own list is given instead."""
        lead = next((excerpt.listing.lead for excerpt in sources if excerpt.listing), None)
        if lead and lead.line.shape is not Shape.ROW and self._page.waiting and self._page.waiting[-1][1].advice:
            self._substitute(self._page.waiting.pop()[0], [lead])

    def _is_orphan(self, statement: Statement) -> bool:
        """An entry means little without its lead-in, and would read as part of what took the lead-in's place."""
        return statement.line.shape in (Shape.ITEM, Shape.ROW) and any(
            upper in self._refused_leads and upper.line is not statement.line for upper in statement.above
        )

    def _quote_for_orphan(self, statement: Statement, sources: Sequence[Excerpt]) -> None:
        lead = next(upper for upper in statement.above if upper in self._refused_leads)
        wanted = [excerpt for excerpt in sources if not (excerpt.listing and self._refused_leads[lead])]
        if excerpts := self._page.unread(quotations.with_whole_lists(wanted)):
            self._abandon_waiting(lead.above)
            self._quote_apart(lead.line if lead.line.shape is Shape.ITEM else lead.line.inside, excerpts)

    def _quote_apart(self, item: Line | None, excerpts: Sequence[Excerpt]) -> None:
        if item:
            self._page.write(Line(inside=item), quotations.running(excerpts), excerpts)
        else:
            self._page.write_block(excerpts)

    def _note_replacement(self, statement: Statement, excerpts: Sequence[Excerpt]) -> None:
        replacement = " ".join(excerpt.text for excerpt in excerpts)
        self._claims[statement] = replace(self._claims[statement], replacement=replacement)

    def _substitute(self, step: Checked, sources: list[Excerpt]) -> None:
        statement = step.statement
        items = [e for e in sources if e.listing and e.listing is step.listing and not e.is_lead]
        excerpts = self._unlisted(statement, items) if items and statement.is_entry else self._page.unread(sources)
        self._note_replacement(statement, excerpts or sources)
        gives_list = statement.role is Role.LEAD_IN and any(excerpt.is_lead for excerpt in excerpts)
        if statement.role is Role.LEAD_IN:
            self._refused_leads[statement] = gives_list
        line = Line() if statement.line.shape is Shape.HEADING else statement.line
        if gives_list and line.shape is Shape.PARAGRAPH:
            self._quote_apart(line.inside, excerpts)
        elif excerpts:
            *pieces, last = substitutes.in_place_of(statement, excerpts)
            self._page.write(line, [*pieces, replace(last, apps=statement.wording.marks.apps)], excerpts)

    def _unlisted(self, entry: Statement, items: Sequence[Excerpt]) -> list[Excerpt]:
        """A list gives each item once, even one that was quoted earlier: without it the list would be short."""
        unlisted = [item for item in items if (entry.above, item) not in self._listed]
        self._listed.update((entry.above, item) for item in items)
        return unlisted

    def _complete(self, completion: Completion) -> None:
        last = completion.last
        if self._is_orphan(last):
            self._quote_for_orphan(last, [*completion.entries, *completion.provisions])
            return
        for count, entry in enumerate(self._unlisted(last, completion.entries), 1):
            self._abandon_waiting(last.above)
            line = replace(last.line, number=last.line.number + count if last.line.number else 0, after_blank=False)
            self._page.write(line, substitutes.further_entry(last, entry), [entry])
        is_begun = any(self._page.shows(member) for member in completion.members)
        if provisions := self._page.unread(completion.provisions):
            self._abandon_waiting([upper for upper in last.above if upper.role is not Role.TABLE_HEADER])
            pieces = [Piece(_FULL_PROVISION)] * is_begun + _in_full(provisions)
            self._page.write(Line(inside=last.line.inside), pieces, provisions)
        elif is_begun and not completion.has_source and not all(map(self._page.shows, completion.members)):
            self._sense.has_gap = False
            self._page.write(Line(inside=last.line.inside), [Piece(_ENTRY_OMITTED)])


def _in_full(excerpts: Sequence[Excerpt]) -> list[Piece]:
    return quotations.running(quotations.with_whole_lists(excerpts))


def _merely_introduces(step: Checked) -> bool:
    """An unconfirmed lead-in needs no badge if its facts are all in the items, which are checked with it."""
    is_harmless = step.finding is not None and step.finding.reason in _HARMLESS
    return is_harmless and step.statement.role is Role.LEAD_IN and roles.only_introduces(step.statement.wording.plain)
