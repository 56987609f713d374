"""Whether a conclusion about the asker follows from the rules that it rests on."""

import re
from collections.abc import Sequence
from itertools import pairwise

from chat.citations.checker.checker import Examined
from chat.citations.checker.clauses import SAME, Vocabulary, read_clauses
from chat.citations.checker.evidence import whole
from chat.citations.checker.inference.quantities import BARE, Quantity, read_quantities
from chat.citations.checker.inference.sums import asker_values, is_among, stated_values
from chat.citations.checker.inference.thresholds import Comparison, Fact, band_given, bands_of, comparisons
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import HEAVY
from chat.citations.findings import Evidence, Finding, Reason, Verdict
from knowledge.text.spelling import fold

_MEETS = pattern("conclusions.meets")
_FALLS_SHORT = pattern("conclusions.falls_short")
_MAY = pattern("conclusions.may")
_MAY_NOT = pattern("conclusions.may_not")
_ALLOWS = pattern("conclusions.allows")
_RULES_OUT = pattern("conclusions.rules_out")
_NOT_YET = pattern("conclusions.not_yet")
_ASKS_IF_IN_ORDER = pattern("conclusions.asks_if_in_order")
_IN_TIERS = pattern("conclusions.in_tiers")
_COMPARES = pattern("conclusions.compares")


def against_figures(text: str, question: str, facts: Sequence[Fact], rules: Sequence[Provision]) -> Finding | None:
    """What the asker's figures say of a conclusion, in folded text. None where they settle nothing."""
    if wrong := _false_comparison(text, question):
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


def _false_comparison(text: str, question: str) -> str:
    """Such as 700元，高于800元, or 4200元不低于工资的80% where the asker's wage is 6000."""
    values = [value for value in read_quantities(text) if isinstance(value, Quantity) and not value.casual]
    for one, other in pairwise(values):
        compares = _COMPARES.match(text, one.end, other.end if other.unit != "percent" else other.start)
        limit = _share_of_askers(one, other, question) if other.unit == "percent" != one.unit else other
        if (
            compares
            and limit
            and (one.unit == limit.unit or {one.unit, limit.unit} == {BARE, "yuan"})
            and one.value != limit.value
        ):
            is_more = bool(compares["more"]) != bool(compares["not"])
            if is_more != (one.value > limit.value):
                return text[one.start : other.end]
    return ""


def _share_of_askers(amount: Quantity, rate: Quantity, question: str) -> Quantity | None:
    """The rate of the asker's other amount, if they name just one."""
    own = (each for each in asker_values(question) if isinstance(each, Quantity) and each.unit in (amount.unit, BARE))
    others = {each.value for each in own} - {amount.value}
    return Quantity(others.pop() * rate.value / 100, amount.unit) if len(others) == 1 else None


def false_premise(question: str, evidence: Sequence[Evidence], rules: Sequence[Provision]) -> str:
    """The 三十天 of 是不是三十天, where the rule gives another such figure and nothing is to be worked out."""
    if asker_values(question):
        return ""
    passages = {rule.source.number: rule.source.passage.text for rule in rules}
    ruled = [each for at in evidence for each in read_quantities(fold(passages.get(at.source, "")[at.start : at.end]))]
    units = {each.unit for each in ruled if isinstance(each, Quantity)}
    asked = (each for each in read_quantities(question) if isinstance(each, Quantity) and not each.casual)
    wrong = (each for each in asked if each.unit in units and not is_among(each, ruled))
    return next((question[each.start : each.end] for each in wrong), "")


def forbidding_rule(examined: Examined, rules: Sequence[Provision]) -> Provision | None:
    """A rule that rules out, in the asker's own case, the very thing that the conclusion allows."""
    statement = examined.statement
    if not _ALLOWS.search(fold(statement.original)) or any(
        clause.denies and not clause.is_condition for clause in statement.clauses[-1:]
    ):
        return None
    for rule in rules:
        ruling = next(
            (clause for clause in rule.stated if _RULES_OUT.search(clause.text) and not clause.is_condition), None
        )
        if not ruling or not (rule.lead or any(clause.is_condition for clause in rule.clauses)):
            continue
        denied = [term for term in ruling.words if term.is_denied and term.weight >= HEAVY][:2]
        case = [term for clause in rule.clauses if clause is not ruling for term in clause.words if not term.is_actor]
        is_allowed = any(
            not link.term.denied_by and link.score >= SAME
            for term in denied
            for link in Vocabulary(statement.clauses).matches(term)
        )
        if is_allowed and case and not any(term.figure for term in case) and statement.asked.share_of(case) >= 0.4:
            return rule
    return None


def _confirmed(comparison: Comparison) -> Finding:
    return Finding(Verdict.SUPPORTED, Reason.APPLIED, whole([comparison.threshold.provision]))


def _refuted(comparison: Comparison, how: str) -> Finding:
    threshold = comparison.threshold
    limit = threshold.provision.source.passage.text[threshold.clause.start : threshold.clause.end]
    detail = f"提问人的“{comparison.fact.written}”{how}：“{limit}”"
    return Finding(Verdict.CONFLICT, Reason.THRESHOLD, whole([threshold.provision]), detail)
