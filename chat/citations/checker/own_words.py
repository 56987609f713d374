"""The tests of claims that rest on no passage: advice, what is not covered, and the asker's own words."""

import re
from collections.abc import Sequence

from chat.citations.checker.checker import Examined
from chat.citations.checker.clauses import SAME
from chat.citations.checker.inference.quantities import read_quantities
from chat.citations.checker.inference.sums import Value, asker_values, is_among, stated_values
from chat.citations.checker.kinds import NOT_COVERED, misquoted
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.terms import HEAVY
from chat.citations.checker.verdicts import is_acted_on
from chat.citations.findings import Finding, Kind, Reason, Verdict
from knowledge.text.spelling import fold

_REQUIREMENT = pattern("kinds.requirement")
_STRICT_REQUIREMENT = pattern("kinds.strict_requirement")
_SUGGESTION = pattern("kinds.suggestion")
_FREE_HELP = pattern("kinds.free_help")
_NAMED_APP = pattern("kinds.named_app")
_FROM_ABROAD = r"(?<!\d)(?:\+86[- ]?10[- ]?)?"
_ROUGHLY = pattern("kinds.roughly")
_OPEN_POINT = pattern("kinds.open_point")


def as_advice(
    examined: Examined, established: Sequence[Value], contacts: Sequence[str], passages: Sequence[str]
) -> Finding:
    """It may repeat a figure that the answer has established, and name a public line or one that a passage gives."""
    statement = examined.statement
    text = fold(statement.original)
    cues = (rf"{_FROM_ABROAD}{re.escape(fold(name))}(?!\d)" for name in contacts)
    names = [found.span() for cue in cues for found in re.finditer(cue, text)]
    for term in statement.words:
        is_named = any(start <= term.start and term.end <= end for start, end in names)
        if not term.figure or not is_acted_on(term.figure) or is_named or _ROUGHLY.fullmatch(term.word):
            continue
        if term.figure.is_free:
            is_founded = bool(_FREE_HELP.match(text, term.start))
        elif term.figure.measure in ("phone", "area code"):
            is_founded = examined.alignment is not None and bool(examined.alignment.candidates.holders(term))
        else:
            is_founded = all(is_among(value, established) for value in stated_values(term.word))
        if not is_founded:
            detail = f"建议里的“{statement.quote(term)}”没有依据"
            return Finding(Verdict.UNSUPPORTED, Reason.INVENTED_FIGURE, detail=detail, kind=Kind.ADVICE)
    for app in _NAMED_APP.finditer(text):
        if not any(app[1] in known for known in [statement.question, *map(fold, contacts), *passages]):
            return Finding(Verdict.UNSUPPORTED, Reason.REFERENCE, detail=f"资料里没有“{app[1]}”", kind=Kind.ADVICE)
    for clause in statement.clauses:
        cue = _STRICT_REQUIREMENT if _SUGGESTION.search(text[: clause.end]) else _REQUIREMENT
        if cue.search(clause.text) and not clause.is_condition and not _OPEN_POINT.search(clause.text):
            return Finding(
                Verdict.UNSUPPORTED, Reason.REQUIREMENT, detail=f"资料里没有“{statement.quote(clause)}”这项要求"
            )
    return Finding(Verdict.UNSUPPORTED, Reason.NO_BASIS, kind=Kind.ADVICE)


def beside_the_gap(examined: Examined) -> str:
    """What else a sentence says, besides that something is not covered."""
    statement = examined.statement
    asked = read_quantities(statement.question)
    rest = [
        statement.quote(clause)
        for clause in statement.clauses
        if not NOT_COVERED.search(clause.text)
        and not _OPEN_POINT.search(clause.text)
        and (
            _REQUIREMENT.search(clause.text)
            or any(
                term.figure
                and is_acted_on(term.figure)
                and not (stated_values(term.word) and all(is_among(value, asked) for value in stated_values(term.word)))
                for term in clause.words
            )
        )
    ]
    return "，".join(rest)


def as_restated(examined: Examined) -> Finding:
    statement = examined.statement
    for value in stated_values(fold(statement.original)):
        if misquoted(value, asker_values(statement.question)):
            detail = f"提问人说的不是“{statement.original[value.start : value.end]}”"
            return Finding(Verdict.CONFLICT, Reason.QUESTION, detail=detail, kind=Kind.RESTATED)
    for term in statement.words:
        theirs = [link.term for link in statement.asked.matches(term) if link.score >= SAME]
        is_plain = term.weight >= HEAVY and term.kind == "verb" and not term.is_denied
        if is_plain and theirs and all(other.denied_by and other.denied_by.word in "没有未还没" for other in theirs):
            detail = f"提问人说的是没有“{statement.quote(term)}”"
            return Finding(Verdict.CONFLICT, Reason.QUESTION, detail=detail, kind=Kind.RESTATED)
    return Finding(Verdict.UNSUPPORTED, Reason.NO_BASIS, kind=Kind.RESTATED)
