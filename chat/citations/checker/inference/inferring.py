"""The test of a conclusion or a sum, once the rules around it are known."""

from collections.abc import Sequence
from dataclasses import replace

from chat.citations.checker.checker import Examined
from chat.citations.checker.claims import demands
from chat.citations.checker.conflicts.additions import added_paper
from chat.citations.checker.inference.amounts import ignored_ceiling, ignored_deduction
from chat.citations.checker.inference.conclusions import against_figures, false_premise, forbidding_rule
from chat.citations.checker.inference.sums import Working, stated_values
from chat.citations.checker.inference.thresholds import Fact
from chat.citations.checker.kinds import says_little, sets_out_rule
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import HEAVY
from chat.citations.findings import Evidence, Finding, Kind, Reason, Verdict
from knowledge.text.spelling import fold

_FOLLOWS = pattern("kinds.follows")
_YES = pattern("kinds.yes")


def infer(
    examined: Examined,
    working: Working,
    facts: Sequence[Fact],
    rules: Sequence[Provision],
    beside: Finding | None,
    is_announced: bool,
) -> Finding:
    """`rules` are the provisions of the passages that it relies on, and `beside` is the finding on the nearest rule."""
    finding = _weigh(examined, working, facts, rules, beside, is_announced)
    kind = Kind.CALCULATION if working.results or working.fault else Kind.CONCLUSION
    return replace(finding, kind=kind, evidence=finding.evidence or _basis(examined, rules, beside), disagreeing=())


def _weigh(
    examined: Examined,
    working: Working,
    facts: Sequence[Fact],
    rules: Sequence[Provision],
    beside: Finding | None,
    is_announced: bool,
) -> Finding:
    statement, as_rule = examined.statement, examined.finding
    text = fold(statement.original)
    by_figures = against_figures(text, statement.question, facts, rules)
    if by_figures and by_figures.verdict is Verdict.CONFLICT:
        return by_figures
    if (
        _YES.match(text)
        and not statement.words
        and beside
        and (asked := false_premise(statement.question, beside.evidence, rules))
    ):
        return Finding(Verdict.CONFLICT, Reason.NUMBER, beside.evidence, f"它肯定了问题里的“{asked}”，与原文不同")
    if working.fault:
        rule_given = as_rule.evidence if as_rule.reason is Reason.NUMBER and not beside else ()
        return Finding(Verdict.CONFLICT, Reason.SUM, rule_given, working.fault)
    if rule := ignored_deduction(working, facts, rules):
        return Finding(Verdict.CONFLICT, Reason.SUM, (rule.evidence,), "没有先减去规定不计入的部分")
    if is_announced and (rule := ignored_ceiling(text, working, rules)):
        return Finding(Verdict.CONFLICT, Reason.SUM, (rule.evidence,), "算出的金额超过了规定的上限")
    is_on_topic = any(rule.source.number == words.source for words in as_rule.evidence for rule in rules)
    if _misstates_rule(examined, is_on_topic):
        return as_rule if is_on_topic else replace(as_rule, evidence=())
    is_reworded = as_rule.verdict is Verdict.SUPPORTED and (is_on_topic or not rules or sets_out_rule(examined))
    if working.results and _opens_with_another_condition(examined):
        return as_rule
    if working.results and not working.is_guessed:
        return Finding(Verdict.SUPPORTED, Reason.WORKED_OUT)
    if by_figures and not working.is_guessed:
        return by_figures
    if rule := forbidding_rule(examined, rules):
        return Finding(Verdict.UNSUPPORTED, Reason.UNCONFIRMED, (rule.evidence,), "原文对这种情形有相反的规定")
    if is_reworded and not (_is_from_question(examined) if _YES.match(text) else says_little(statement)):
        return replace(as_rule, reason=Reason.APPLIED)
    # Models are quick to agree. What is agreed to comes from the asker, so it needs the source's word as well.
    if _YES.match(text) and (statement.words or not beside or beside.verdict is not Verdict.SUPPORTED):
        return Finding(Verdict.UNSUPPORTED, Reason.UNCONFIRMED, detail="它所肯定的说法未能核实")
    return Finding(Verdict.UNSUPPORTED, Reason.UNCHECKED)


def _opens_with_another_condition(examined: Examined) -> bool:
    """A sum may add up, and yet start from a month or a case that the source does not give."""
    finding, opening = examined.finding, examined.statement.clauses[:1]
    is_a_rule = not any(stated_values(clause.text) for clause in opening)
    return finding.verdict is Verdict.CONFLICT and finding.reason is Reason.CONDITION and is_a_rule


def _is_from_question(examined: Examined) -> bool:
    """Whether a word that matters is the asker's, and not the source's."""
    pairs = examined.alignment.pairs if examined.alignment else []
    own = (term for pair in pairs for term in pair.clause.words if term not in pair.firm and not term.figure)
    return any(term.weight >= HEAVY and examined.statement.asked.score(term) == 1 for term in own)


def _misstates_rule(examined: Examined, is_on_topic: bool) -> bool:
    """A conclusion may differ from its rule in its denials and figures, but not in who acts or what is needed."""
    finding, statement = examined.finding, examined.statement
    if finding.reason in (Reason.ACTOR, Reason.REFERENCE, Reason.MATTER):
        return True
    if finding.reason is Reason.MODALITY:
        return is_on_topic and any(clause.roles & {"must", "optional"} for clause in statement.clauses[:1])
    if finding.reason is Reason.UNCONFIRMED and sets_out_rule(examined):
        return not stated_values(statement.text) and not _FOLLOWS.search(fold(statement.original))
    return examined.alignment is not None and any(
        demands(pair.clause) and any(added_paper(pair, examined.alignment)) for pair in examined.alignment.pairs
    )


def _basis(examined: Examined, rules: Sequence[Provision], beside: Finding | None) -> tuple[Evidence, ...]:
    if beside and beside.evidence:
        return beside.evidence
    statement = examined.statement

    def fit(rule: Provision) -> float:
        words = [term for clause in rule.stated for term in clause.words]
        return rule.vocabulary.share_of(statement.words) + statement.asked.share_of(words)

    return (max(rules, key=fit).evidence,) if rules else ()
