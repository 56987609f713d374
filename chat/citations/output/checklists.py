"""Keeps a list of materials or conditions complete, whatever the model left out or got wrong."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from chat.citations import words
from chat.citations.findings import Finding, Kind, Verdict
from chat.citations.lines import Shape
from chat.citations.output.excerpts import Excerpt, Excerpts, Listing
from chat.citations.output.quotations import whole
from chat.citations.reply.statements import Role, Statement

# An entry whose evidence spans several items gives those of which it has this share of the terms.
_LEAST_SHARE = 0.3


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
    def is_beside_the_list(self) -> bool:
        """An entry about the asker, or one that says what is not covered, stands for no item of the source."""
        return self.finding is not None and self.finding.kind not in (Kind.RULE, Kind.ADVICE)

    @property
    def is_faulty_entry(self) -> bool:
        return self.statement.is_entry and not self.is_supported and not self.is_beside_the_list


@dataclass(frozen=True)
class Completion:
    """What a list lacks."""

    last: Statement
    members: list[Statement]
    has_source: bool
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
        if not self.first.above:
            return False
        title = self.first.above[-1].wording
        # A table that compares services may have a column for materials; a checklist starts with it.
        return words.REQUIREMENTS.search(title.cells[0].plain if title.cells else title.plain) is not None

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
        listing = next((excerpt.listing for excerpt in self._sources(checked) if excerpt.listing), None)
        if run.held or (checked.is_faulty_entry and (run.is_announced or run.listing or listing)):
            run.held.append(checked)
        else:
            run.listing = run.listing or listing
            yield checked

    def close(self) -> Iterator[Checked | Completion]:
        run, self._run = self._run, None
        if not run:
            return
        entries = [member for member in run.members if member.statement.is_entry]
        listing, drawing = self._followed(run, entries)
        is_checklist = run.is_announced or (listing is not None and drawing > 1 and _needs_all(listing, run))
        has_source = bool(run.lead or self._drawn_on(entries))
        for held in run.held:
            has_own_item = any(e.listing is listing is not None and not e.is_lead for e in self._sources(held))
            gives_way = is_checklist and has_source and held.is_faulty_entry and not has_own_item
            # An item can stand without the source's lead-in only under one of the model's.
            yield replace(held, listing=listing if is_checklist else None, gives_way=gives_way)
        if is_checklist:
            last = next(e.statement for e in reversed(entries) if e.statement.line.inside is run.first.line.inside)
            missing = self._missing(listing, entries) if listing else []
            provisions = self._provisions(run, entries, listing)
            if listing and missing and _is_for_unsaid_case(listing, run):
                missing, provisions = [], [*provisions, *whole(listing)]
            yield Completion(last, [entry.statement for entry in entries], has_source, missing, provisions)

    def given_in_part(self, checked: Checked) -> list[Excerpt]:
        """The source's whole checklist, if one sentence sets out to give it and leaves something out."""
        statement = checked.statement
        text = statement.wording.plain
        is_listed = checked.listing or (self._run and self._run.is_announced) or statement.line.shape is Shape.ROW
        if is_listed or statement.role is not Role.CLAIM or not words.REQUIREMENTS.search(text):
            return []
        counts = Counter(e.listing for e in self._sources(checked) if e.listing and not e.is_lead)
        for listing, count in counts.items():
            if count > 1 and words.REQUIREMENTS.search(listing.title) and self._missing(listing, [checked]):
                return whole(listing)
        return []

    def _drawn_on(self, entries: list[Checked]) -> list[Excerpt]:
        return list(dict.fromkeys(excerpt for entry in entries for excerpt in self._sources(entry)))

    def _followed(self, run: _Run, entries: list[Checked]) -> tuple[Listing | None, int]:
        """The source list that most entries draw on, and how many do."""
        drawn_on = [sources for entry in entries if (sources := self._sources(entry))] or [run.lead]
        counts = Counter(listing for sources in drawn_on for listing in dict.fromkeys(e.listing for e in sources))
        del counts[None]
        listing, count = max(counts.items(), key=lambda pair: pair[1], default=(None, 0))
        if not listing or count * 2 <= len(drawn_on) or listing.is_lookup_table:
            return None, 0
        return listing, count

    def _missing(self, listing: Listing, entries: list[Checked]) -> list[Excerpt]:
        """The source's items that no confirmed entry gives, or gives only part of."""
        said = _said(entries)
        given: set[Excerpt] = set()
        for entry in entries:
            items = [e for e in self._sources(entry) if entry.is_supported and e.listing is listing and not e.is_lead]
            terms = words.terms(entry.statement.wording.plain)
            given.update(item for item in items if len(items) == 1 or _share(item, terms) >= _LEAST_SHARE)
        optional = _for_other_cases(listing, given)
        return [
            item
            for item in listing.entries
            if (item not in given and item not in optional) or (item in given and _omits_part(item.text, said))
        ]

    def _provisions(self, run: _Run, entries: list[Checked], followed: Listing | None) -> list[Excerpt]:
        """Sentences that the list got wrong or gave in part, and other lists that it drew on."""
        if followed:  # words that an unconfirmed entry merely resembles are not what the list is about
            conflicts = [e for e in entries if e.finding and e.finding.verdict is Verdict.CONFLICT]
            return [excerpt for excerpt in self._drawn_on(conflicts) if not excerpt.listing]
        sources, said = self._drawn_on(entries) or run.lead, _said(entries)
        is_faulty = any(entry.is_faulty_entry for entry in entries)
        provisions = [e for e in sources if not e.listing and (is_faulty or _omits_part(e.text, said))]
        for listing in dict.fromkeys(excerpt.listing for excerpt in sources if excerpt.listing):
            if listing.is_lookup_table:
                provisions += [e for e in sources if e.listing is listing and is_faulty]
            elif self._missing(listing, entries):
                provisions += whole(listing)
        return provisions

    def _sources(self, checked: Checked) -> list[Excerpt]:
        return (
            self._excerpts.touching(checked.finding.evidence)
            if checked.finding and not checked.is_beside_the_list
            else []
        )


def _for_other_cases(listing: Listing, given: set[Excerpt]) -> set[Excerpt]:
    """Items that don't apply to everyone, and can't be added as if they did.

    An item keeps a condition of its own, but not one that stands in an item above it. And once the answer has picked
    one of several cases, the rest are not the asker's.
    """
    optional: set[Excerpt] = set()
    heading: Excerpt | None = None
    for item in listing.entries:
        if heading and item.line.bullet == heading.line.bullet and item.line.number == heading.line.number + 1:
            heading = None
        if item.text.endswith(("：", ":")) and words.CASE.search(item.text):
            heading = item
        if heading:
            optional.add(item)
    cases = {item for item in listing.entries if words.CASE.search(item.text)}
    return optional | (cases if cases & given and len(cases) > 2 else set())


def _said(entries: list[Checked]) -> set[str]:
    return words.terms(" ".join(entry.statement.wording.plain for entry in entries if entry.is_supported))


def _is_for_unsaid_case(listing: Listing, run: _Run) -> bool:
    """The items of "委托代办的，还应当提交：" can be added only with that lead-in."""
    case = words.CASE.search(listing.title) if listing.lead and words.FURTHER.search(listing.title) else None
    said = words.terms(" ".join(upper.wording.plain for upper in run.first.above))
    return case is not None and not words.terms(case[0]) & said


def _needs_all(listing: Listing, run: _Run) -> bool:
    """Whether a list that the model did not call a checklist is one all the same."""
    is_introduced = bool(run.first.above) and run.first.above[-1].role is Role.LEAD_IN
    return words.REQUIREMENTS.search(listing.title) is not None or is_introduced


def _share(entry: Excerpt, said: set[str]) -> float:
    """How much of an item is said. A row is known by its first cell with words."""
    parts = entry.text.split("|") if entry.line.shape is Shape.ROW else [entry.text]
    terms = next((found for part in parts if (found := words.terms(part)) and not part.strip().isdigit()), set())
    return len(terms & said) / len(terms) if terms else 1


def _omits_part(sentence: str, said: set[str]) -> bool:
    """Whether a sentence that lists things within itself names one that is not said."""
    series = max(re.split("[，；：|]", sentence), key=lambda clause: clause.count("、"))
    parts = [words.terms(part) for part in re.split("、|以及|和", series)]
    return "、" in series and any(part and not part & said for part in parts)
