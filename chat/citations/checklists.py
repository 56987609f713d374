"""Keeps a list of materials or conditions complete, whatever the model left out or got wrong."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from chat.citations import words
from chat.citations.excerpts import Excerpt, Excerpts, Listing
from chat.citations.findings import Finding, Verdict
from chat.citations.lines import Shape
from chat.citations.quotations import whole
from chat.citations.statements import Role, Statement

# The share of a source item's terms that the model's list must have, to count as giving that item.
_COVERED = 0.2
_COVERED_AFTER_FAULT = 0.6


@dataclass(frozen=True)
class Checked:
    statement: Statement
    finding: Finding | None  # None for words that state nothing
    listing: Listing | None = None  # the source's list that this entry's list follows
    gives_way: bool = False  # to the source's full list

    @property
    def is_supported(self) -> bool:
        return self.finding is not None and self.finding.verdict is Verdict.SUPPORTED

    @property
    def is_faulty_entry(self) -> bool:
        return self.statement.is_entry and not self.is_supported


@dataclass(frozen=True)
class Completion:
    """What a list lacks."""

    last: Statement
    entries: list[Excerpt]  # to go on with the list
    provisions: list[Excerpt]  # to be quoted after it


@dataclass
class _Run:
    first: Statement
    lead: list[Excerpt]
    members: list[Checked] = field(default_factory=list)
    held: list[Checked] = field(default_factory=list)
    listing: Listing | None = None  # the first source list that it drew on

    @property
    def is_announced(self) -> bool:
        titles = self.first.above[-2:] if self.first.line.shape is Shape.ROW else self.first.above[-1:]
        return any(words.REQUIREMENTS.search(title.wording.plain) for title in titles)

    def includes(self, statement: Statement) -> bool:
        if statement.line.inside is not self.first.line.inside:
            return self.is_announced and self.first.above[-1] in statement.above
        is_same_list = statement.above[: len(self.first.above)] == self.first.above
        return (
            is_same_list and statement.line.shape is self.first.line.shape and statement.role is not Role.TABLE_HEADER
        )


class Checklists:
    """Passes entries on as they come, but from the first faulty one holds the rest until the list is over."""

    def __init__(self, excerpts: Excerpts) -> None:
        self._excerpts = excerpts
        self._leads: dict[Statement, list[Excerpt]] = {}
        self._run: _Run | None = None

    def add(self, checked: Checked) -> Iterator[Checked | Completion]:
        statement = checked.statement
        if self._run and not self._run.includes(statement):
            yield from self.close()
        if statement.role is Role.LEAD_IN:
            self._leads[statement] = self._sources(checked)
        if not self._run and statement.is_entry:
            lead = self._leads.get(statement.above[-1], []) if statement.above else []
            self._run = _Run(statement, lead, listing=next((e.listing for e in lead if e.listing), None))
        if not (run := self._run):
            yield checked
            return
        run.members.append(checked)
        if run.held or (checked.is_faulty_entry and run.is_announced):
            run.held.append(checked)
            return
        yield replace(checked, listing=run.listing)
        if checked.is_supported and not run.listing:
            run.listing = next((excerpt.listing for excerpt in self._sources(checked) if excerpt.listing), None)

    def close(self) -> Iterator[Checked | Completion]:
        run, self._run = self._run, None
        if not run:
            return
        entries = [member for member in run.members if member.statement.is_entry]
        drawn_on = [found for entry in entries if (found := self._sources(entry))]
        sources = list(dict.fromkeys(excerpt for found in drawn_on for excerpt in found)) or run.lead
        listings = list(dict.fromkeys(excerpt.listing for excerpt in sources if excerpt.listing))
        follows_one = len(listings) == 1 and all(any(e.listing for e in found) for found in drawn_on)
        listing = listings[0] if follows_one else None
        is_checklist = run.is_announced or (listing and len(drawn_on) > 1 and words.REQUIREMENTS.search(listing.title))
        for held in run.held:
            has_own_item = any(e.listing and not e.is_lead for e in self._sources(held))
            yield replace(held, listing=listing, gives_way=held.is_faulty_entry and bool(sources) and not has_own_item)
        if is_checklist:
            last = next(e.statement for e in reversed(entries) if e.statement.line.inside is run.first.line.inside)
            yield self._completion(run, last, sources, listing)

    def _completion(self, run: _Run, last: Statement, sources: list[Excerpt], listing: Listing | None) -> Completion:
        confirmed = [member for member in run.members if member.is_supported]
        said = words.terms(" ".join(member.statement.wording.plain for member in confirmed))
        cited = {excerpt for member in confirmed for excerpt in self._sources(member)}
        is_faulty = any(member.is_faulty_entry for member in run.members)
        share = _COVERED_AFTER_FAULT if is_faulty else _COVERED

        def missing(of: Listing) -> list[Excerpt]:
            return [entry for entry in of.entries if entry not in cited or _share(entry, said) < share]

        if listing:
            return Completion(last, missing(listing), [])
        provisions: list[Excerpt] = []
        for excerpt in sources:
            if not excerpt.listing:
                provisions += [excerpt] if is_faulty or _omits_part(excerpt.text, said) else []
            elif excerpt not in provisions and missing(excerpt.listing):
                provisions += whole(excerpt.listing)
        return Completion(last, [], provisions)

    def _sources(self, checked: Checked) -> list[Excerpt]:
        return self._excerpts.touching(checked.finding.evidence) if checked.finding else []


def _share(entry: Excerpt, said: set[str]) -> float:
    """How much of an item is said. A row is known by its first cell with words."""
    parts = entry.text.split("|") if entry.line.shape is Shape.ROW else [entry.text]
    terms = next((found for part in parts if (found := words.terms(part)) and not part.strip().isdigit()), set())
    return len(terms & said) / len(terms) if terms else 1


def _omits_part(sentence: str, said: set[str]) -> bool:
    """Whether a sentence that lists things within itself names one that is not said."""
    series = max(re.split("[，；：]", sentence), key=lambda clause: clause.count("、"))
    parts = [words.terms(part) for part in re.split("、|以及|和", series)]
    return "、" in series and any(part and not part & said for part in parts)
