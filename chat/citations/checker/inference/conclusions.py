"""Whether a conclusion about the asker follows from the rules that it rests on."""

import re
from collections.abc import Sequence
from itertools import pairwise

from chat.citations.checker.clauses import Vocabulary, read_clauses
from chat.citations.checker.evidence import whole
from chat.citations.checker.inference.quantities import BARE, Quantity, read_quantities
from chat.citations.checker.inference.sums import stated_values
from chat.citations.checker.inference.thresholds import Comparison, Fact, band_given, bands_of, comparisons
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import HEAVY
from chat.citations.findings import Finding, Reason, Verdict

_MEETS = pattern("conclusions.meets")
_FALLS_SHORT = pattern("conclusions.falls_short")
_MAY = pattern("conclusions.may")
_MAY_NOT = pattern("conclusions.may_not")
_NOT_YET = pattern("conclusions.not_yet")
_ASKS_IF_IN_ORDER = pattern("conclusions.asks_if_in_order")
_IN_TIERS = pattern("conclusions.in_tiers")
_COMPARES = pattern("conclusions.compares")


def against_figures(text: str, question: str, facts: Sequence[Fact], rules: Sequence[Provision]) -> Finding | None:
    """What the asker's figures say of a conclusion, in folded text. None where they settle nothing."""
    if wrong := _false_comparison(text):
        return Finding(Verdict.CONFLICT, Reason.THRESHOLD, detail=f"“{wrong}”不成立")
    stated = stated_values(text)
    bands = [] if _IN_TIERS.search(text) else [band_given(scale, facts, stated) for scale in bands_of(rules)]
    if band := max(filter(None, bands), key=lambda each: each.is_met, default=None):
        return _confirmed(band) if band.is_met else _refuted(band, "属于另一档")
    compared = list(comparisons(rules, facts))
    unmet = [each for each in compared if not each.is_met]
    falls_short, may_not = bool(_FALLS_SHORT.search(text)), bool(_MAY_NOT.search(text))
    if falls_short or may_not:
        if unmet:
            return _confirmed(unmet[0])
        named = [each for each in compared if _is_about(text, each)]
        return _refuted(named[0], "已经达到") if falls_short and named and not _MEETS.search(text) else None
    if not _NOT_YET.search(text):
        for each in unmet:
            if _says_it_is_met(text, question, each):
                return _refuted(each, "不符合")
    return None


def _says_it_is_met(text: str, question: str, comparison: Comparison) -> bool:
    """可以投诉 is no claim that a limit was kept."""
    provision, opening = comparison.threshold.provision, re.split("[,。!]", text)[0]
    if comparison.threshold.is_constraint:
        is_yes = len(opening) <= 3 and _MAY.search(opening) and _ASKS_IF_IN_ORDER.search(question)
        return bool(is_yes or (_MEETS.search(text) and _is_about(text + question, comparison)))
    permitted = [clause for clause in read_clauses(text) if _MAY.search(clause.text)]
    return bool(_MEETS.search(text)) or any(
        len(clause.text) <= 3
        or Vocabulary([*provision.in_context, *read_clauses(question)]).share_of(clause.words) >= 0.7
        for clause in permitted
    )


def _is_about(text: str, comparison: Comparison) -> bool:
    said = Vocabulary(read_clauses(text))
    return any(term.weight >= HEAVY and said.score(term) == 1 for term in comparison.threshold.clause.words)


def _false_comparison(text: str) -> str:
    """Such as 700元，高于800元."""
    values = [value for value in read_quantities(text) if isinstance(value, Quantity) and not value.casual]
    for one, other in pairwise(values):
        compares = _COMPARES.match(text, one.end, other.end)
        if (
            compares
            and (one.unit == other.unit or {one.unit, other.unit} == {BARE, "yuan"})
            and one.value != other.value
        ):
            is_more = bool(compares["more"]) != bool(compares["not"])
            if is_more != (one.value > other.value):
                return text[one.start : other.end]
    return ""


def _confirmed(comparison: Comparison) -> Finding:
    return Finding(Verdict.SUPPORTED, Reason.APPLIED, whole([comparison.threshold.provision]))


def _refuted(comparison: Comparison, how: str) -> Finding:
    threshold = comparison.threshold
    limit = threshold.provision.source.passage.text[threshold.clause.start : threshold.clause.end]
    detail = f"提问人的“{comparison.fact.written}”{how}：“{limit}”"
    return Finding(Verdict.CONFLICT, Reason.THRESHOLD, whole([threshold.provision]), detail)
