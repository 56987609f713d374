"""The parts of a passage that can be quoted on their own: sentences, list items and table rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from chat.citations import words
from chat.citations.escaping import escape_markdown
from chat.citations.findings import Evidence, Passage
from chat.citations.lines import BULLET, Line, Shape, cells, is_table_rule, read_bullet
from knowledge.text.sentences import sentence_spans
from knowledge.text.spelling import squeeze

_LONGEST = 300
_LINE = re.compile(r"\S[^\n]*")
_INLINE_ITEM = re.compile(
    r"(?<=[：:；;。])(?<!\d[：:](?=\d\d))"  # not the minutes of "12:00、"
    r" ?(?=[(（](?:[一二三四五六七八九十]{1,3}|\d{1,2})[)）]|\d{1,2}[.、．](?!\d))"
)
_CLOSING = "。！？.!?；;：:，,"


@dataclass(eq=False)
class Listing:
    """A list with its lead-in, or a table with its header."""

    lead: "Excerpt | None"
    title: str  # the words that say what is listed
    entries: "list[Excerpt]" = field(default_factory=list)

    @property
    def is_lookup_table(self) -> bool:
        """A table such as a fee schedule, of which a citizen needs only their own row."""
        return self.lead is not None and self.lead.line.shape is Shape.ROW and "材料" not in self.title


@dataclass(eq=False)
class Excerpt:
    evidence: Evidence
    text: str
    line: Line
    listing: Listing | None = None

    @property
    def is_lead(self) -> bool:
        return self.listing is not None and self.listing.lead is self

    @property
    def cells(self) -> list[str]:
        return [quoted_markdown(cell.replace("\\|", "|")) for cell in cells(self.text)]

    def prose(self) -> tuple[str, str]:
        """Markdown and its closing punctuation. A table row reads as "column：cell" pairs."""
        if self.line.shape is not Shape.ROW:
            body = self.text.rstrip(_CLOSING)
            return quoted_markdown(body), self.text[len(body) :][:3]
        titles = self.listing.lead.cells if self.listing and self.listing.lead else []
        titles += [""] * len(self.cells)
        pairs = zip(titles, self.cells, strict=False)
        return "，".join(f"{title}：{cell}" if title else cell for title, cell in pairs if cell and title != "序号"), ""


def quoted_markdown(text: str) -> str:
    return escape_markdown(text.replace("**", ""))


class Excerpts:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._cut: dict[int, list[Excerpt]] = {}

    def of(self, source: int) -> list[Excerpt]:
        if source not in self._cut:
            self._cut[source] = _cut(source, self._passages[source - 1])
        return self._cut[source]

    def touching(self, evidence: Iterable[Evidence]) -> list[Excerpt]:
        found = (
            excerpt
            for span in evidence
            for excerpt in self.of(span.source)
            if excerpt.evidence.start < span.end and span.start < excerpt.evidence.end
        )
        return sorted(set(found), key=lambda excerpt: excerpt.evidence)


def _cut(source: int, passage: Passage) -> list[Excerpt]:
    text = passage.text
    excerpts: list[Excerpt] = []
    for line, start, end in _lines(text):
        is_prose = line.shape is Shape.PARAGRAPH or end - start > _LONGEST * 2
        for first, last in sentence_spans(text, start, end, longest=_LONGEST) if is_prose else [(start, end)]:
            part = text[first:last].strip()
            if squeeze(part):
                first = text.index(part, first)
                excerpt = Excerpt(Evidence(source, first, first + len(part)), part, line)
                _enlist(excerpt, excerpts[-1] if excerpts else None, passage.clause)
                excerpts.append(excerpt)
    return excerpts


def _lines(text: str) -> Iterator[tuple[Line, int, int]]:
    for found in _LINE.finditer(text):
        if found[0].startswith("|") or " | " in found[0]:
            if not is_table_rule(found[0].strip()):
                yield Line(Shape.ROW), *found.span()
            continue
        cuts = [item.end() for item in _INLINE_ITEM.finditer(text, *found.span())]
        for start, end in zip([found.start(), *cuts], [*cuts, found.end()], strict=True):
            if bullet := BULLET.match(text, start, end):
                style, number = read_bullet(bullet)
                yield Line(Shape.ITEM, bullet=style, number=number), bullet.end(), end
            else:
                yield Line(), end - len(text[start:end].lstrip("#")), end


def _enlist(excerpt: Excerpt, previous: Excerpt | None, clause: str) -> None:
    """Makes an item or row part of the list or table before it, or starts one."""
    shape = excerpt.line.shape
    if shape is Shape.PARAGRAPH:
        return
    if previous and previous.listing and previous.line.shape is shape and not _starts_section(excerpt, previous):
        excerpt.listing = previous.listing
    elif shape is Shape.ROW:
        excerpt.listing = Listing(excerpt, f"{clause} {excerpt.text}")
        return
    elif previous and not previous.listing and (previous.text[-1] in "：:" or words.POINTER.search(previous.text)):
        excerpt.listing = previous.listing = Listing(previous, previous.text)
    else:
        excerpt.listing = Listing(None, clause)
    excerpt.listing.entries.append(excerpt)


def _starts_section(excerpt: Excerpt, previous: Excerpt) -> bool:
    """一、 numbers the sections of a notice, not the items of a list."""
    return excerpt.line.bullet.template == "{}、" != previous.line.bullet.template
