"""The words to highlight, and whether a claim quotes them."""

import re
from collections.abc import Iterable, Iterator

from chat.citations.checker.clauses import Clause
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import HEAVY, LIGHT
from chat.citations.findings import Evidence
from knowledge.text.spelling import fold

_PROVISO = pattern("clauses.proviso")
_ATTRIBUTION = pattern("claims.attribution")
# Punctuation may differ in a quotation, except within a figure: 1.5 is not 15.
_LETTER = re.compile(r"[^\W_]|[%‰]|(?<=\d)[./:~-](?=\d)")


def supporting_words(alignment: Alignment) -> tuple[Evidence, ...]:
    """The source clauses that the claim draws on, and any proviso to them."""
    spans = set()
    for provision in alignment.provisions:
        pairs = [pair for pair in alignment.pairs if pair.provision is provision]
        drawn_on = {pair.main for pair in pairs}
        drawn_on |= {link.clause for pair in pairs for term, link in pair.firm.items() if term.weight > LIGHT}
        clauses = [clause for clause in provision.stated if clause in drawn_on]
        clauses += [clause for clause in provision.clauses[1:] if clauses and _PROVISO.search(clause.text)]
        clauses += [clause for pair in pairs for clause in _other_items(pair, alignment)]
        # With no clause drawn on, the claim matched a guide's heading, which the whole text completes.
        spans |= {Evidence(provision.source.number, c.start, c.end) for c in clauses} or {provision.evidence}
    return _joined(spans)


def _other_items(pair: Pair, alignment: Alignment) -> Iterator[Clause]:
    """One clause may name several items of a list."""
    for term in pair.clause.words:
        if term not in pair.firm and term.weight >= HEAVY:
            for item in filter(pair.provision.is_listed_with, alignment.candidates.holders(term)):
                yield from (clause for clause in item.clauses if alignment.said.share_of(clause.words) >= 0.5)


def _joined(spans: Iterable[Evidence]) -> tuple[Evidence, ...]:
    joined: list[Evidence] = []
    for span in sorted(spans):
        if joined and joined[-1].source == span.source and span.start - joined[-1].end <= 1:
            last = joined.pop()
            span = Evidence(span.source, last.start, max(last.end, span.end))
        joined.append(span)
    return tuple(joined)


def whole(provisions: Iterable[Provision]) -> tuple[Evidence, ...]:
    """Whole provisions, since a rule shown in a claim's place must keep its conditions."""
    return tuple(sorted({provision.evidence for provision in provisions}))


def quotation(alignment: Alignment) -> Evidence | None:
    """The whole provisions that the claim repeats word for word, unless it stops short of a proviso."""
    statement, last = alignment.statement, alignment.pairs[-1].provision
    source = last.source
    if _PROVISO.match(source.text[last.end : last.end + 12].lstrip("。;. \n")):
        return None
    text = fold(statement.original)
    letters = list(_LETTER.finditer(text))
    said = "".join(letter[0] for letter in letters)
    for first in alignment.provisions:
        quoted = "".join(_LETTER.findall(source.text[first.start : last.end])) if first.source is source else ""
        if quoted and said.endswith(quoted):
            before = statement.text[: letters[-len(quoted)].start()]
            if not _LETTER.search(_ATTRIBUTION.sub("", before)):
                return Evidence(source.number, first.start, last.end)
    return None
