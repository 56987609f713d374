"""A fee, or the lack of one, holds only for the case that the source gives it for."""

from collections.abc import Iterable, Iterator
from itertools import islice, takewhile

from chat.citations.checker.clauses import SAME, Clause, Vocabulary, read_clauses
from chat.citations.checker.conflicts.objection import Objection, differs, quote, unfounded
from chat.citations.checker.lexicon import PAYING, pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import HEAVY, LIGHT, Term
from chat.citations.findings import Reason

_CHARGE = pattern("figures.charge")
_FEE = pattern("figures.fee")
_MOST_OTHERS = 24
_PAYMENT = Vocabulary(read_clauses(",".join(sorted(PAYING))))


def unfounded_charge(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """That something costs money does not follow from a mention of 缴纳社会保险费."""
    if _charges(pair.clause) and not any(_names_fee(clause) for clause in pair.provision.in_context):
        yield unfounded(pair, alignment, pair.clause)


def fee_of_another_case(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """补领不收费, where the source says that of 首次申领."""
    sources = _source_clauses(pair)
    objections = [_mismatch(source, pair, alignment) for source in sources]
    if all(objections):
        yield from filter(None, objections)


def _source_clauses(pair: Pair) -> list[Clause]:
    """Where the provision has the fee that the claim names."""
    if _charges(pair.clause) and not _sums(pair.clause):
        return [clause for clause in pair.provision.clauses if _names_fee(clause) and not _waives(clause)]
    links = [link for term in _sums(pair.clause) for link in pair.options[term] if link.score == 1]
    return list(dict.fromkeys(link.clause for link in links if link.clause in pair.provision.clauses))


def _mismatch(source: Clause, pair: Pair, alignment: Alignment) -> Objection | None:
    provision, statement = pair.provision, alignment.statement
    setting = _setting(source, provision.clauses)
    shared = [clause for clause in provision.in_context if clause not in provision.clauses]
    opening = takewhile(lambda clause: not _names_fee(clause), provision.clauses)
    theirs, common = Vocabulary([*setting, *opening, *shared]), Vocabulary(shared)
    named = _subject(_setting(pair.clause, statement.clauses))
    strange = [term for term in named if theirs.score(term) < SAME and term.word not in _text(setting)]
    own = [term for term in _subject(each for each in setting if not each.is_label) if common.score(term) < SAME]
    is_whole_case = alignment.said.share_of(own) >= SAME
    other_fees = list(islice(_other_fees(source, provision, alignment), _MOST_OTHERS))
    for other, clause in other_fees:
        case = Vocabulary(_setting(clause, other.clauses))
        if any(case.score(term) >= SAME for term in strange) and not _is_named_too(other, alignment, pair):
            fits_better = case.share_of(named) >= theirs.share_of(named)
            if fits_better or _waives(source) or not is_whole_case:
                reason = Reason.NUMBER if fits_better and _sums(pair.clause) and _sums(clause) else Reason.UNCONFIRMED
                return differs(reason, Pair(pair.clause, other), alignment, pair.clause, clause)
    # A sum points to its case, so the question may be what names it. 免费 and 要收费 point to none.
    is_placed = not strange and _sums(pair.clause) and not _waives(pair.clause)
    told = [alignment.said, statement.asked] if is_placed else [alignment.said]
    is_unsaid = bool(own) and not any(vocabulary.score(term) >= 0.6 for vocabulary in told for term in own)
    is_one_of_several = any(_names_fee(clause) for _, clause in other_fees)
    for other, clause in other_fees if is_unsaid else ():
        telling = [term for term in _subject(_setting(clause, other.clauses)) if theirs.score(term) < SAME]
        if _sums(clause) and any(statement.asked.score(term) >= SAME for term in telling):
            return differs(Reason.NUMBER, Pair(pair.clause, other), alignment, pair.clause, clause)
    if is_unsaid and (is_one_of_several or any(term.weight >= HEAVY for term in strange)):
        return Objection(Reason.UNCONFIRMED, pair, f"原文的这项费用说的是“{quote(provision, setting[-1])}”")
    return None


def _is_named_too(other: Provision, alignment: Alignment, pair: Pair) -> bool:
    return other is not pair.provision and other in alignment.provisions


def _other_fees(source: Clause, provision: Provision, alignment: Alignment) -> Iterator[tuple[Provision, Clause]]:
    """The passage's clauses that set another price."""
    amounts = Vocabulary([source])
    for other in [provision, *alignment.neighbours(provision)]:
        for clause in other.clauses:
            is_contrast = _waives(source) and other is provision and clause.start > source.start
            is_priced = is_contrast or _names_fee(clause) or _FEE.search(clause.text)
            if clause is not source and is_priced and not any(amounts.score(term) == 1 for term in _sums(clause)):
                yield other, clause


def _setting(clause: Clause, clauses: list[Clause]) -> list[Clause]:
    """A clause, and those before it as far back as another fee."""
    earlier = reversed(clauses[: clauses.index(clause)])
    return [clause, *takewhile(lambda other: not _names_fee(other), earlier)]


def _subject(clauses: Iterable[Clause]) -> list[Term]:
    """The words that say what a fee is for."""
    words = (term for clause in clauses for term in clause.words)
    return [term for term in words if term.weight > LIGHT and not term.figure and _PAYMENT.score(term) < SAME]


def _text(clauses: Iterable[Clause]) -> str:
    return ",".join(clause.text for clause in clauses)


def _sums(clause: Clause) -> list[Term]:
    return [term for term in clause.words if term.figure and term.figure.measure == "money"]


def _waives(clause: Clause) -> bool:
    return any(term.figure and term.figure.is_free for term in clause.words)


def _charges(clause: Clause) -> bool:
    return bool(_CHARGE.search(clause.text)) and not clause.denies and not clause.is_label and not clause.is_condition


def _names_fee(clause: Clause) -> bool:
    return bool(_sums(clause)) or _charges(clause)
