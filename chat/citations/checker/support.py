"""How likely a claim with no conflict is to be supported: a few measures of its alignment, weighed."""

import json
import math
from collections.abc import Iterable, Mapping
from itertools import pairwise

from chat.citations.checker.clauses import SAME, Vocabulary
from chat.citations.checker.conflicts.conditions import unsaid_conditions
from chat.citations.checker.conflicts.polarity import unmatched_denials
from chat.citations.checker.lexicon import WORDS, pattern
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.statements import demands
from chat.citations.checker.terms import HEAVY, Term

_OPINION = pattern("claims.opinion")
WEIGHTS_FILE = WORDS.parent / "support.json"
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
# Every other measure counts against a claim.
IN_FAVOUR = (
    "aligned share",
    "known share",
    "aligned weight",
    "source share",
    "length",
    "unasked share",
    "unasked weight",
    "provision share",
    "relevance",
    "in order",
)


def likelihood(measures: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-WEIGHTS["bias"] - sum(WEIGHTS.get(name, 0) * value for name, value in measures.items())))


def measure(alignment: Alignment) -> dict[str, float]:
    statement, pairs, known = alignment.statement, alignment.pairs, alignment.known
    firm = {term: link for pair in pairs for term, link in pair.firm.items()}
    aligned = {term: float(term in firm or term in statement.circumstances) for term in known}
    strange = [term for term, score in known.items() if score < 0.6 and term.weight >= HEAVY]
    stated = [pair.clause for pair in pairs if not pair.clause.is_label] or statement.clauses
    unasked = [term for term in known if statement.asked.score(term) < SAME]
    return {
        "aligned share": alignment.share,
        "known share": 1 - _gap(known, known),
        "unasked share": 1 - _gap(unasked, aligned),
        "aligned weight": math.log1p(sum(term.weight for term in firm)),
        "unasked weight": math.log1p(sum(term.weight for term in unasked if term in firm)),
        "source share": max(alignment.said.share_of(pair.main.words) if pair.main else 0 for pair in pairs),
        "provision share": max(
            alignment.said.share_of(t for c in p.clauses for t in c.words) for p in alignment.provisions
        ),
        "worst clause": max(_gap(clause.words, known) for clause in stated),
        "worst aligned clause": max(_gap(clause.words, aligned) for clause in stated),
        "last clause": _gap(stated[-1].words, known),
        "fresh tail": _gap([t for t in stated[-1].words if Vocabulary(stated[:-1]).score(t) < SAME], known),
        "last word": next((1 - aligned[t] for t in reversed(stated[-1].words) if t.weight > 0.3), 0),
        "unaligned weight": math.log1p(sum(t.weight for t in known if not aligned[t])),
        "unsaid opening": max(
            1 - max(alignment.said.share_of(p.clauses[0].words), statement.asked.share_of(p.clauses[0].words))
            for p in alignment.provisions
            if p.clauses
        ),
        "unsaid ending": min(
            1 - alignment.said.share_of(p.clauses[-1].words) for p in alignment.provisions if p.clauses
        ),
        "clauses": math.log(len(stated)),
        "opinion": bool(_OPINION.search(statement.text)),
        "relevance": max(p.source.relevance for p in alignment.provisions),
        "in order": sum(b.term.start >= a.term.start and a.clause is b.clause for a, b in pairwise(firm.values()))
        / (len(known) + 1),
        "provision length": math.log(max(len(p.text) for p in alignment.provisions)),
        "strange nouns": math.log1p(sum(term.kind != "verb" for term in strange)),
        "strange verbs": math.log1p(sum(term.kind == "verb" for term in strange)),
        "strange demand": max(_gap(clause.words, known) * demands(clause) for clause in stated),
        "strange denial": any(unmatched_denials(pair) for pair in pairs),
        "unsaid denial": any(p.main and p.main.denies for p in pairs)
        and not any(c.denies for c in [*statement.clauses, *statement.lead_in]),
        "unsaid condition": any(any(unsaid_conditions(pair, alignment)) for pair in pairs),
        "substitution": math.log1p(max(_substituted(pair, alignment) for pair in pairs)),
        "scatter": sum(t.weight for p in pairs for t, link in p.firm.items() if link.clause is not p.main)
        / (sum(t.weight for t in known) + 0.5),
        "length": math.log1p(sum(term.weight for term in known)),
        "provisions": math.log(len(alignment.provisions)),
        "advice": statement.is_advice,
    }


def _gap(terms: Iterable[Term], scores: Mapping[Term, float]) -> float:
    weighed = [(term.weight, scores[term]) for term in terms]
    # The added half keeps a clause of one small word from counting as wholly unknown.
    return sum(weight * (1 - score) for weight, score in weighed) / (sum(weight for weight, _ in weighed) + 0.5)


def _substituted(pair: Pair, alignment: Alignment) -> float:
    """The weight of words that stand, between the same two neighbours, where the source has others."""
    if not pair.main:
        return 0.0
    source = pair.main.words
    anchors = [
        (i, source.index(x.term))
        for i, t in enumerate(pair.clause.words)
        if (x := pair.firm.get(t)) and x.term in source
    ]
    most = 0.0
    for (mine, theirs), (my_next, their_next) in pairwise([(-1, -1), *anchors, (len(pair.clause.words), len(source))]):
        put = [
            t
            for t in pair.clause.words[mine + 1 : my_next]
            if t not in pair.firm and not alignment.statement.echoes(t, pair.clause)
        ]
        taken = [t for t in source[theirs + 1 : their_next] if alignment.said.score(t) < 0.5]
        most = max(most, min(sum(t.weight for t in words if t.weight >= HEAVY) for words in (put, taken)))
    return most
