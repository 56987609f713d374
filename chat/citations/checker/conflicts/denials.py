"""Whether a thing is done or not."""

from collections.abc import Iterator

from chat.citations.checker.clauses import SAME, Clause, Link
from chat.citations.checker.conflicts.objection import Objection, differs, unfounded
from chat.citations.checker.lexicon import FORBIDDING, pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import LIGHT, Term
from chat.citations.findings import Reason

_EITHER_WAY = pattern("claims.either_way")
_WHETHER = pattern("claims.whether")
_OUTSIDE = pattern("clauses.outside")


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
        and not _is_only_ever_denied(scope[0], pair)
    }


def _is_only_ever_denied(term: Term, pair: Pair) -> bool:
    links = [link for link in pair.options[term] if link.score >= SAME]
    return bool(links) and all(link.term.denied_by for link in links)


def _is_close(link: Link, term: Term, pair: Pair) -> bool:
    if not link.term.is_denied and term.is_denied:
        return link.score >= SAME and not _is_affirmed_too(term, pair)
    return link.score >= 0.4 and pair.affinity[link.clause] >= 0.75 * pair.affinity[pair.links[term].clause]


def added_denial(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    if _is_beside_the_point(pair):
        return
    for denial, scope in unmatched_denials(pair).items():
        heads = [term for term in scope if term.weight > LIGHT] or scope
        kept = [term for term in heads if term in pair.firm]
        head = heads[-1 if denial.role == "not_after" else 0]
        if not _is_core(kept, heads, has_head=head in kept):
            continue
        source = pair.firm[kept[0]].clause
        is_a_case = (pair.clause.is_condition and not source.is_condition) or denial.word == "非"
        if is_a_case and _is_denied_nearby(head, pair, alignment):
            continue
        is_modifier = "的" in pair.clause.text[scope[-1].end - pair.clause.start :][:1]
        if is_modifier and any(link.score >= SAME and link.term.denied_by for link in pair.options[head]):
            continue
        if not _denies_in_other_words(source, alignment) and not _is_other_side(denial, kept, pair):
            yield differs(Reason.NEGATION, pair, alignment, pair.clause, source)


def _is_core(kept: list[Term], scope: list[Term], has_head: bool) -> bool:
    """Whether both sides speak of what is denied, and not merely of something that the denial mentions."""
    needed = (0.35 if has_head else 0.75) * min(3, sum(term.weight for term in scope))
    return sum(term.weight for term in kept) >= needed


def _is_other_side(denial: Term, kept: list[Term], pair: Pair) -> bool:
    """One rule has two sides: 应当登记 and 未登记的, 出借的处罚 and 不得出借, 经同意方可 and 未经同意不得."""
    if pair.clause.is_condition and any(pair.firm[term].term.force == "must" for term in kept):
        return True
    if denial.word in FORBIDDING and _punishes(pair.provision):
        return True
    is_converse = len(scopes(pair.clause)) == 2 and not pair.firm[kept[0]].clause.denies
    return is_converse and bool(pair.provision.roles & {"provided", "must"})


def _punishes(provision: Provision) -> bool:
    return any(_PENALTY.search(clause.text) for clause in provision.stated)


def _is_denied_nearby(term: Term, pair: Pair, alignment: Alignment) -> bool:
    nearby = (links for p, links in alignment.candidates.links(term).items() if p.source is pair.provision.source)
    return any(link.score >= SAME and link.term.denied_by for links in nearby for link in links)


def _denies_in_other_words(source: Clause, alignment: Alignment) -> bool:
    if _EXCEPTION.search(source.text) or _OUTSIDE.search(source.text):
        return True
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
            head = next((term for term in scope if term.weight > LIGHT), scope[0])
            if denial.role == "not_after" or not _is_core(kept, scope, any(pair.firm[t].term is head for t in kept)):
                continue
            if any(t.denied_by and x.term in scope for p in alignment.pairs for t, x in p.links.items()):
                continue
            if source is not pair.main and all(_is_affirmed_too(mine, pair) for mine in kept):
                continue
            if not _is_denied_otherwise(source, kept, pair, alignment):
                yield differs(Reason.NEGATION, pair, alignment, pair.clause, source)


def _is_affirmed_too(term: Term, pair: Pair) -> bool:
    return any(link.score >= SAME and not link.term.denied_by for link in pair.options[term])


def _is_denied_otherwise(source: Clause, kept: list[Term], pair: Pair, alignment: Alignment) -> bool:
    """Whether the claim makes the source's point with another denial, as a duty, or by giving its exception."""
    provision, clauses = pair.provision, alignment.statement.clauses
    both_forbid = source.forbids and pair.clause.forbids and len(scopes(source)) == 1
    denies_lead = source not in provision.clauses and any(clause.denies for clause in clauses)
    if both_forbid or denies_lead or unmatched_denials(pair) or _OUTSIDE.search(pair.clause.text):
        return True
    is_double = sum(len(scopes(clause)) for clause in provision.stated) > 1
    is_offence = _punishes(provision) and source is not provision.clauses[-1]
    if any(term.force == "must" for term in kept) and (source.is_condition or is_double or is_offence):
        return True
    if is_double and any("provided" in clause.roles for clause in clauses):
        return True
    provisos = [clause for clause in provision.stated if clause.start > source.start and _PROVISO.search(clause.text)]
    return any(alignment.said.share_of(clause.words) >= 0.6 for clause in provisos)


def unfounded_denial(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The claim ends in a denial, and what it restates neither denies nor punishes anything."""
    stated = [clause for provision in alignment.provisions for clause in provision.stated]
    if pair is not alignment.pairs[-1] or _is_beside_the_point(pair) or not unmatched_denials(pair):
        return
    if not any(clause.denies or _PENALTY.search(clause.text) or _OUTSIDE.search(clause.text) for clause in stated):
        yield unfounded(pair, alignment, pair.clause)
