"""Figures: their value, unit, bound and what they are the figure of."""

from collections.abc import Iterator
from itertools import takewhile

from chat.citations.checker.clauses import Clause, Link, Vocabulary, likeness
from chat.citations.checker.conflicts.objection import Objection, differs, unfounded
from chat.citations.checker.lexicon import pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import Term
from chat.citations.findings import Reason
from knowledge.text.figures import Bound, Figure
from knowledge.text.tables import cue

_ANY_BOUND = (cue("at_most"), cue("at_least"))
_ALREADY = pattern("claims.already")
_WHOLE = pattern("figures.whole")
_OVERRUN = pattern("claims.overrun")
_ROLE_MARGIN = 0.6
_MOST_RIVALS = 12


def changed_figure(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    for term in pair.clause.words:
        if term.figure and term not in alignment.statement.circumstances:
            compare = _same_value if term in pair.firm else _other_value
            yield from compare(term, term.figure, pair, alignment)


def _other_value(term: Term, figure: Figure, pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    used = {link.term for other in alignment.pairs for link in other.firm.values()}
    rivals = [link for link in pair.options[term] if link.term not in used][:_MOST_RIVALS]
    if figure.measure == "ratio" and not rivals:
        rivals = [Link(0, word, clause) for word, clause in pair.unsaid if _WHOLE.fullmatch(word.word)]
    rival = max(rivals, key=lambda link: _fit(term, link, pair, alignment), default=None)
    if figure.casual:
        if rival and rival.clause is pair.main:
            yield differs(Reason.NUMBER, pair, alignment, term, rival.term)
    elif rival and not _is_worked_out(figure, rival, pair, alignment):
        yield differs(Reason.NUMBER, pair, alignment, term, rival.term)
    elif rival or not _is_carried_over(term, pair, alignment):
        yield unfounded(pair, alignment, term)


def _is_worked_out(figure: Figure, rival: Link, pair: Pair, alignment: Alignment) -> bool:
    """An age or a sum worked out for the asker cannot be confirmed, but contradicts nothing."""
    if figure.bound or figure.is_free:
        return False
    own = {term.figure.measure for term in alignment.statement.circumstances if term.figure}
    is_sum = figure.measure == "money" and "money" in own
    return is_sum or (_bound(rival.term) is Bound.AT_LEAST and bool(_ALREADY.search(pair.clause.text)))


def _same_value(term: Term, figure: Figure, pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """The provision has the figure, but perhaps for something else, or as the other kind of limit."""
    own = pair.firm[term].term
    nearest = sorted(pair.options[term], key=lambda link: (link.score < 1, abs(link.term.start - own.start)))
    fits = {link: _fit(term, link, pair, alignment) for link in nearest[:_MOST_RIVALS]}
    equal = [link for link in fits if link.score == 1]
    best = max(equal, key=fits.__getitem__)
    rival = max((link for link in fits if pair.vocabulary.score(link.term) < 1), key=fits.__getitem__, default=best)
    bounds = {_bound(link.term) for link in equal}
    if not figure.casual and fits[rival] >= fits[best] + _ROLE_MARGIN:
        yield differs(Reason.NUMBER, pair, alignment, term, rival.term)
    elif not bounds & {figure.bound, None} and _misstates_limit(figure, pair):
        yield differs(Reason.BOUND, pair, alignment, term, best.term)


def _misstates_limit(figure: Figure, pair: Pair) -> bool:
    if figure.bound:
        return not _OVERRUN.search(pair.clause.text)
    # A fine of up to 200元 is not a fine of 200元, whereas "15日" is how people say 15日内, and 过半 needs no bound.
    is_amount = figure.measure == "money" or (figure.measure == "ratio" and figure.value != 50)
    return is_amount and not any(words.search(pair.clause.text) for words in _ANY_BOUND)


def _fit(term: Term, link: Link, pair: Pair, alignment: Alignment) -> float:
    """How like the claim's are the words that lead up to a source figure."""
    opening = takewhile(lambda other: not (other.is_condition or _has_its_like(other, term)), pair.provision.clauses)
    theirs = Vocabulary([*opening, *_setting(term, link.clause, pair.provision.leading_to(link.clause))])
    clauses = alignment.statement.clauses
    fit = 0.0
    for clause in _setting(term, pair.clause, clauses[: clauses.index(pair.clause)][::-1]):
        for word in clause.words:
            if word.figure and not likeness(word, term):
                alike = [x for x in theirs.matches(word) if x.score == 1]
                fit += any(_bound(x.term) is _bound(word) for x in alike)
                fit += _ROLE_MARGIN * (clause is pair.clause and any(x.clause is link.clause for x in alike))
            elif not word.figure and not term.start <= word.start < term.end:
                fit += (1 if word.is_actor else word.weight) * theirs.score(word) ** 2
    for step in (-1, 1):
        mine, other = _beside(term, pair.clause.words, step), _beside(link.term, link.clause.words, step)
        fit += 0.4 * likeness(mine, other) if mine and other and not mine.figure and not _is_waiver(term) else 0
    fit += sum(word.weight * pair.vocabulary.score(word) ** 2 for word in _own_item(link))
    return fit + 0.3 * (_bound(term) is _bound(link.term))


def _own_item(link: Link) -> list[Term]:
    """In "女性40周岁、男性50周岁", the words of the item that a figure is in."""
    clause = link.clause
    start = clause.start + clause.text.rfind("、", 0, link.term.start - clause.start) + 1
    end = clause.start + f"{clause.text}、".find("、", link.term.start - clause.start)
    has_others = any(likeness(link.term, word) for word in clause.words if not start <= word.start < end)
    return [word for word in clause.words if start <= word.start < end and not word.figure] if has_others else []


def _setting(term: Term, clause: Clause, earlier: list[Clause]) -> list[Clause]:
    """A figure's clause, and those before it as far back as another figure of its kind."""
    return [clause, *takewhile(lambda other: not _has_its_like(other, term), earlier)]


def _has_its_like(clause: Clause, term: Term) -> bool:
    return any(likeness(term, word) for word in clause.words)


def _bound(term: Term) -> Bound | None:
    return term.figure.bound if term.figure else None


def _is_waiver(term: Term) -> bool:
    return bool(term.figure and term.figure.is_free)


def _beside(term: Term, words: list[Term], step: int) -> Term | None:
    index = words.index(term) + step
    return words[index] if 0 <= index < len(words) else None


def _is_carried_over(term: Term, pair: Pair, alignment: Alignment) -> bool:
    """A figure may be carried over from another provision that the claim restates, or from the sentence's start."""
    same_sentence = [p for p in alignment.neighbours(pair.provision) if p.sentence == pair.provision.sentence]
    others = [p for p in alignment.provisions if p is not pair.provision]
    opening = same_sentence[:1] if not pair.options[term] else []
    return any(provision.vocabulary.score(term) == 1 for provision in [*others, *opening])


def other_period(pair: Pair, alignment: Alignment) -> Iterator[Objection]:
    """A window for renewing is not a time limit for issuing."""
    mine, theirs = alignment.statement.periods, pair.provision.periods
    if (
        mine
        and theirs
        and not mine & theirs
        and any(term.figure and term.figure.measure == "time" for term in pair.firm)
    ):
        yield Objection(Reason.MATTER, pair, "原文的这个期限说的是另一件事")
