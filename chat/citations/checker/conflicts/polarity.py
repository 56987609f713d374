"""Whether a thing is done or not."""

from collections.abc import Iterator

from chat.citations.checker.clauses import SAME, Clause, Link, Vocabulary
from chat.citations.checker.conflicts.objection import Objection, differs, unfounded
from chat.citations.checker.lexicon import FORBIDDING, pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import LIGHT, Term
from chat.citations.findings import Reason

_EITHER_WAY = pattern("claims.either_way")
_WHETHER = pattern("claims.whether")
_OUTSIDE = pattern("clauses.outside")
_REFUSAL = pattern("clauses.refusal")
_EXCEPTS = pattern("claims.excepts")
_PENALTY = pattern("clauses.penalty")
_PROVISO = pattern("clauses.proviso")
_EXCEPTION = pattern("clauses.exception")


def scopes(clause: Clause) -> dict[Term, list[Term]]:
    """Each denial of a clause with the words under it."""
    found: dict[Term, list[Term]] = {}
    for term in clause.words:
        if term.denied_by:
            found.setdefault(term.denied_by, []).append(term)
    return found


def _is_beside_the_point(pair: Pair) -> bool:
    waived = any(term.figure and term.figure.is_free for term in pair.firm)
    is_open = _EITHER_WAY.search(pair.clause.text) or _WHETHER.search(pair.clause.text)
    return waived or bool(is_open) or (pair.clause.is_label and len(pair.firm) < 2)


def unmatched_denials(pair: Pair) -> dict[Term, list[Term]]:
    """The claim's denials none of whose words the provision denies."""
    return {
        denial: scope
        for denial, scope in scopes(pair.clause).items()
        if not any(link.term.denied_by and _is_close(link, term, pair) for term in scope for link in pair.options[term])
    }


def _is_close(link: Link, term: Term, pair: Pair) -> bool:
    if (
        link.term.denied_by
        and link.term.denied_by.word == "非"
        and not (term.denied_by and term.denied_by.word == "非")
    ):
        return link.score >= SAME and not _is_affirmed_too(term, pair)
    return pair.affinity[link.clause] >= 0.75 * pair.affinity[pair.links[term].clause] and link.score >= 0.4


def added_denial(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    if _is_beside_the_point(pair):
        return
    for denial, scope in unmatched_denials(pair).items():
        heads = [term for term in scope if term.weight > LIGHT] or scope
        kept = [term for term in heads if term in pair.firm]
        head = heads[-1 if denial.role == "not_after" else 0]
        if sum(t.weight for t in kept) < (0.35 if head in kept else 0.75) * min(3, sum(t.weight for t in heads)):
            continue
        affirmed = [pair.firm[term] for term in kept]
        source = affirmed[0].clause
        if pair.clause.is_condition and not source.is_condition and _is_denied_nearby(head, pair, alignment):
            continue
        if _has_spare_denial(source, alignment) or _EXCEPTION.search(source.text) or _OUTSIDE.search(source.text):
            continue
        # A duty and its breach are two views of one rule: 应当登记 and 未登记的, 不得出借 and 出借的.
        if pair.clause.is_condition and any(link.term.force == "must" for link in affirmed):
            continue
        if denial.word in FORBIDDING and any(_PENALTY.search(clause.text) for clause in pair.provision.stated):
            continue
        needed = any(clause.roles & {"provided", "must"} for clause in pair.provision.stated)
        if not (needed and len(scopes(pair.clause)) == 2 and not source.denies):  # 未经同意不得转让 is 经同意方可转让
            yield differs(Reason.NEGATION, pair, alignment, pair.clause, source)


def _is_denied_nearby(term: Term, pair: Pair, alignment: Alignment) -> bool:
    holders = alignment.candidates.links(term).items()
    return any(
        x.score >= SAME and x.term.denied_by for p, links in holders if p.source is pair.provision.source for x in links
    )


def _has_spare_denial(source: Clause, alignment: Alignment) -> bool:
    """Whether the source clause denies something that the claim may have put in other words."""
    return any(all(alignment.said.score(term) < SAME for term in scope) for scope in scopes(source).values())


def dropped_denial(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    if _is_beside_the_point(pair):
        return
    provision = pair.provision
    is_denied_above = any(clause.denies for clause in alignment.statement.lead_in)
    for source in dict.fromkeys(link.clause for link in pair.firm.values()):
        if is_denied_above and not (provision.lead and source in provision.clauses):
            continue
        for denial, scope in scopes(source).items():
            kept = [mine for mine, link in pair.firm.items() if link.term in scope]
            if denial.role == "not_after" or not _keeps_core(scope, kept, pair):
                continue
            if any(t.denied_by and x.term in scope for p in alignment.pairs for t, x in p.links.items()):
                continue
            if source is not pair.main and all(_is_affirmed_too(mine, pair) for mine in kept):
                continue
            if not _is_denied_otherwise(source, kept, pair, alignment):
                yield differs(Reason.NEGATION, pair, alignment, pair.clause, source)


def _keeps_core(scope: list[Term], kept: list[Term], pair: Pair) -> bool:
    """Whether the claim repeats what is denied, and not merely something that the denial mentions."""
    head = next((term for term in scope if term.weight > LIGHT), scope[0])
    share = sum(mine.weight for mine in kept) / min(3, sum(term.weight for term in scope))
    return share >= (0.35 if any(pair.firm[mine].term is head for mine in kept) else 0.75)


def _is_affirmed_too(term: Term, pair: Pair) -> bool:
    return any(link.score >= SAME and not link.term.denied_by for link in pair.options[term])


def _is_denied_otherwise(source: Clause, kept: list[Term], pair: Pair, alignment: Alignment) -> bool:
    stated, clauses = pair.provision.stated, alignment.statement.clauses
    if (
        _OUTSIDE.search(pair.clause.text)
        or all(any(t.word in FORBIDDING for t in c.terms) for c in (source, pair.clause))
        and len(scopes(source)) == 1
    ):
        return True
    if unmatched_denials(pair) or (source not in pair.provision.clauses and any(c.denies for c in clauses)):
        return True
    is_duty = any(mine.force == "must" for mine in kept)
    if is_duty and (source.is_condition or any(_PENALTY.search(clause.text) for clause in stated)):
        return True
    denials = sum(len(scopes(clause)) for clause in stated)
    if denials > 1 and (is_duty or any("provided" in clause.roles for clause in clauses)):
        return True
    provisos = [clause for clause in stated if clause.start > source.start and _PROVISO.search(clause.text)]
    return any(alignment.said.share_of(clause.words) >= 0.6 for clause in provisos)


def ignored_exception(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim applies a rule to the very case that the source excepts from it."""
    statement, provision = alignment.statement, pair.provision
    if any(_EXCEPTS.search(clause.text) for clause in [*statement.clauses, *statement.lead_in]):
        return
    for index, clause in enumerate(provision.stated):
        around = provision.stated[max(0, index - 1) : index + 2]
        # An exception to a ban is rightly put as a permission.
        if not _EXCEPTION.search(clause.text) or any(t.word in FORBIDDING for other in around for t in other.terms):
            continue
        excepted = [clause] if clause in provision.clauses else provision.clauses
        rule = Vocabulary(other for other in provision.stated if other not in excepted)
        own = [term for other in excepted for term in other.words if rule.score(term) < SAME]
        kept = sum(term.weight for term in own if term.weight > LIGHT and alignment.said.score(term) >= SAME)
        needed = 0.1 if "regardless" in pair.clause.roles else 0.7
        if kept > needed * sum(term.weight for term in own) and any(p.main not in excepted for p in alignment.pairs):
            yield differs(Reason.NEGATION, pair, alignment, pair.clause, clause)


def opposite_list(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """An item of the list of those who may not, given in a list of those who may, or the reverse."""
    lead, introduction = pair.provision.lead, alignment.statement.lead_in
    if not lead or not introduction or pair is not alignment.pairs[0] or pair.clause.denies:
        return
    heading = Pair(introduction[-1], lead)
    if heading.main and heading.share >= 0.5 and heading.main.denies != any(c.denies for c in introduction):
        yield Objection(Reason.NEGATION, pair, "这一项在原文里属于意思相反的清单")


def unfounded_denial(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim ends in a denial, and what it restates neither denies nor punishes anything."""
    stated = [clause for provision in alignment.provisions for clause in provision.stated]
    if pair is not alignment.pairs[-1] or _is_beside_the_point(pair) or not unmatched_denials(pair):
        return
    if not any(clause.denies or _PENALTY.search(clause.text) or _OUTSIDE.search(clause.text) for clause in stated):
        yield unfounded(pair, alignment, pair.clause)


def dropped_refusal(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim repeats a request, and leaves out that the source turns it down."""
    statement, ending = alignment.statement, pair.provision.clauses[-1:]
    is_refused = ending and _REFUSAL.search(ending[0].text) and not _PROVISO.search(ending[0].text)
    if is_refused and not any(clause.denies for clause in [*statement.clauses, *statement.lead_in]):
        if len(pair.provision.clauses) <= 4 and not any(c.roles & {"must", "may"} for c in pair.provision.clauses):
            yield differs(Reason.UNCONFIRMED, pair, alignment, pair.clause, ending[0])
