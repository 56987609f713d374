"""The words to highlight, and whether a claim quotes them."""

import re
from collections.abc import Iterable

from chat.citations.checker.clauses import SAME, Clause
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.pairs import Alignment
from chat.citations.checker.provisions import Provision, Source
from chat.citations.checker.terms import HEAVY, LIGHT
from chat.citations.findings import Evidence

_PROVISO = pattern("clauses.proviso")


def supporting_words(alignment: Alignment) -> tuple[Evidence, ...]:
    """The source clauses that the claim draws on."""
    used: list[tuple[Source, Clause]] = []
    for pair in alignment.pairs:
        provision = pair.provision
        drawn_on = {link.clause for term, link in pair.firm.items() if term.weight > LIGHT} | {pair.main}
        clauses = [clause for clause in provision.stated if clause in drawn_on]
        if not any(other.main in provision.stated for other in alignment.pairs if other.provision is provision):
            clauses = provision.clauses  # a guide's "15个工作日" under the heading that the claim matched
        used += [(provision.source, clause) for clause in clauses]
        left = [term for term in pair.clause.words if term not in pair.firm and term.weight >= HEAVY]
        for item in alignment.neighbours(provision):
            if item.is_listed_with(provision) and any(item.vocabulary.score(term) >= SAME for term in left):
                used += [(item.source, c) for c in item.clauses if alignment.said.share_of(c.words) >= 0.5]
    return _joined(used)


def whole(provisions: Iterable[Provision]) -> tuple[Evidence, ...]:
    """Whole provisions, since a rule shown in a claim's place must keep its conditions."""
    return tuple(sorted({provision.evidence for provision in provisions}))


def _joined(clauses: Iterable[tuple[Source, Clause]]) -> tuple[Evidence, ...]:
    spans: list[Evidence] = []
    for span in sorted({Evidence(source.number, clause.start, clause.end) for source, clause in clauses}):
        if spans and spans[-1].source == span.source and span.start - spans[-1].end <= 1:
            span = Evidence(span.source, spans.pop().start, span.end)
        spans.append(span)
    return tuple(spans)


def quotation(alignment: Alignment) -> Evidence | None:
    """The provisions that the claim repeats word for word, if it leaves out nothing that qualifies them."""
    first, last = alignment.pairs[0].provision, alignment.pairs[-1].provision
    source = first.source
    said = _letters(alignment.statement.original)
    if last.source is not source or last.end <= first.start:
        return None
    ends = [clause.end for clause in last.clauses if _may_stop_after(clause, last)]
    for end in ends:
        quoted = _letters(source.passage.text[first.start : end])
        introduction = alignment.statement.text[: max(0, _start_of(quoted, alignment.statement.original))]
        if quoted and said.endswith(quoted) and not _letters(re.sub("根据|依据|按照|依照", "", introduction)):
            return Evidence(source.number, first.start, end)
    return None


def _start_of(quoted: str, text: str) -> int:
    letters = [index for index, letter in enumerate(text) if letter.isalnum()]
    return letters[-len(quoted)] if 0 < len(quoted) <= len(letters) else 0


def _may_stop_after(clause: Clause, provision: Provision) -> bool:
    if clause is not provision.clauses[-1]:
        return False
    following = provision.source.text[provision.end : provision.end + 12].lstrip("。;. \n")
    return not _PROVISO.match(following)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
