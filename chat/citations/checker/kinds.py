"""Tells what a claim sets out to do, from its words and from how it fared as a rule."""

import re
from collections.abc import Sequence

from chat.citations.checker.checker import Examined
from chat.citations.checker.claims import Statement
from chat.citations.checker.clauses import Vocabulary, read_clauses
from chat.citations.checker.inference.equations import read_equations
from chat.citations.checker.inference.quantities import Day, Quantity
from chat.citations.checker.inference.sums import Value, asker_values, is_among, stated_values
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.terms import HEAVY
from chat.citations.findings import Kind, Reason, Verdict
from knowledge.text.spelling import fold

_SOME_OF_A_RULE, _MUCH_OF_A_RULE = 1.5, 4.0  # in word weight
NOT_COVERED = pattern("kinds.not_covered")
_SUGGESTION = pattern("kinds.suggestion")
_BARE_ANSWER = pattern("kinds.bare_answer")
_ASKER = pattern("kinds.asker")
_SUPPOSES = pattern("kinds.supposes")
_FOLLOWS = pattern("kinds.follows")
_RECKONS = pattern("kinds.reckons")
_VERDICT = pattern("kinds.verdict")
_ASKS_YES_OR_NO = pattern("kinds.asks_yes_or_no")
_ASKED = pattern("kinds.asked")
_LEFT = pattern("kinds.left")
_ASKS = pattern("kinds.asks")
_SPEAKS_OF_SELF = pattern("kinds.speaks_of_self")


def kind_of(examined: Examined, *, opens: bool, is_marked_advice: bool) -> Kind:
    """CONCLUSION stands for both kinds of inference: whether a figure has been worked out shows only later."""
    statement, finding = examined.statement, examined.finding
    text, is_supported = fold(statement.original), finding.verdict is Verdict.SUPPORTED
    if finding.reason is Reason.QUOTATION:
        return Kind.RULE
    if NOT_COVERED.search(text) and not is_supported:
        return Kind.NOT_COVERED
    if any(read_equations(text)) and not is_supported:
        return Kind.CONCLUSION
    if _BARE_ANSWER.match(text) and not statement.lead_in:
        return Kind.CONCLUSION
    suggests = _SUGGESTION.search(text)
    is_suggestion = (is_marked_advice or suggests) and not _follows_source(examined)
    is_sum = not is_supported and _is_worded_as_sum(examined)
    if is_suggestion and not (stated_values(text) and (_is_about_asker(examined) or (is_sum and not suggests))):
        return Kind.ADVICE
    is_from_source = is_supported and examined.alignment and examined.alignment.words_found >= _SOME_OF_A_RULE
    if not is_from_source and _only_retells(examined):
        return Kind.RESTATED
    if _is_about_asker(examined) or (opens and _answers_question(examined)):
        return Kind.CONCLUSION
    if _FOLLOWS.search(text) and (not is_from_source or _tells_own_case(statement.question)):
        return Kind.CONCLUSION
    if is_sum:
        return Kind.CONCLUSION
    if finding.reason is Reason.INVENTED_FIGURE and asker_values(statement.question) and _may_be_sum(statement):
        return Kind.CONCLUSION
    is_bare = finding.reason is Reason.NO_BASIS or (is_supported and says_little(statement) and not statement.lead_in)
    if statement.addresses_asker and is_bare and _VERDICT.search(text):
        return Kind.CONCLUSION
    return Kind.RULE


def says_little(statement: Statement) -> bool:
    """The words of 您可以办理 are in many a provision."""
    return len(statement.words) <= 2


def _tells_own_case(question: str) -> bool:
    """住了4个月 needs no 我."""
    return bool(_SPEAKS_OF_SELF.search(question) or asker_values(question))


def _is_worded_as_sum(examined: Examined) -> bool:
    """By its words, or as a day that its source does not have, given in reply to a day."""
    text = fold(examined.statement.original)
    stated = stated_values(text)
    if stated and _RECKONS.search(text):
        return True
    provisions = examined.alignment.provisions if examined.alignment else []
    has_a_new_day = any(not any(is_among(day, each.source.values) for each in provisions) for day in _days(stated))
    return has_a_new_day and bool(_days(asker_values(examined.statement.question)))


def _days(values: Sequence[Value]) -> list[Day]:
    return [each for each in values if isinstance(each, Day) and each.day]


def _may_be_sum(statement: Statement) -> bool:
    """A short period can be made of any two figures, so it counts as a sum only where it is put to the asker."""
    is_period = all(term.figure.measure == "time" for term in statement.words if term.figure)
    return not is_period or statement.addresses_asker or bool(_LEFT.search(statement.text))


def sets_out_rule(examined: Examined) -> bool:
    """Whether it repeats much of a provision, and says nothing of the asker."""
    return bool(examined.alignment and examined.alignment.words_found >= _MUCH_OF_A_RULE) and not _is_about_asker(
        examined
    )


def _follows_source(examined: Examined) -> bool:
    """请在六十日内申报 is a rule, however politely it is put."""
    if examined.finding.verdict is Verdict.SUPPORTED:
        return True
    is_close = examined.alignment is not None and examined.alignment.share >= 0.7
    return is_close and bool(examined.finding.evidence) and not examined.statement.is_advice


def _is_about_asker(examined: Examined) -> bool:
    """Whether it brings in the asker's own facts or figures. 您 alone is only how a rule is put to someone."""
    statement, alignment = examined.statement, examined.alignment
    text = fold(statement.original)
    sources = {provision.source for provision in alignment.provisions} if alignment else set()
    asked = asker_values(statement.question)
    own = [value for value in stated_values(text) if is_among(value, asked)]
    # 一年最多 and 一个月一次 are how rules are put, whatever the asker happened to say.
    if any(text[value.start] != "一" and not any(is_among(value, each.values) for each in sources) for value in own):
        return True
    return any(_ASKER.search(clause) and not _SUPPOSES.search(clause) for clause in re.split("[,;:]", text))


def _answers_question(examined: Examined) -> bool:
    """An opening sentence gives the verdict, or the sum that was asked for, unless it sets out the rule."""
    statement, alignment = examined.statement, examined.alignment
    if statement.lead_in or statement.references:
        return False
    echo = re.split("[,。!]", fold(statement.original))[0]  # 站得住吗 is answered by 站得住
    if len(statement.clauses) > 1 and re.search(f"{re.escape(echo)}[吗不么吧]", statement.question):
        return True
    if sets_out_rule(examined):
        return False
    if alignment and examined.finding.verdict is Verdict.SUPPORTED:
        words = [term for provision in alignment.provisions for clause in provision.stated for term in clause.words]
        is_impersonal = not statement.addresses_asker and alignment.words_found >= 2 * _SOME_OF_A_RULE
        if is_impersonal or alignment.said.share_of(words) >= 0.7:
            return False
    if stated_values(statement.text):
        return bool(asker_values(statement.question) or _RECKONS.search(statement.text))
    return bool(_ASKS_YES_OR_NO.search(statement.question))


def _only_retells(examined: Examined) -> bool:
    statement = examined.statement
    text = fold(statement.original)
    words = [term for term in statement.words if term.weight >= HEAVY / 2 and not term.figure]
    if not statement.addresses_asker or _VERDICT.search(text) or statement.lead_in:
        return False
    # What they ask is not what they say of themselves.
    clauses = (clause.text for clause in read_clauses(statement.question))
    told = Vocabulary(read_clauses(",".join(_ASKED.sub("", each) if _ASKS.search(each) else each for each in clauses)))
    own = asker_values(statement.question)
    has_their_figures = all(is_among(value, own) or misquoted(value, own) for value in stated_values(text))
    return has_their_figures and told.share_of(words) >= 0.6


def misquoted(value: Value, own: Sequence[Value]) -> bool:
    """Whether it changes the asker's only figure, a length of time. A sum of money may be worked out by a rate."""
    return (
        len(own) == 1
        and isinstance(value, Quantity)
        and isinstance(own[0], Quantity)
        and value.unit == own[0].unit == "month"
        and not value.equals(own[0])
    )
