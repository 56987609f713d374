"""How likely a claim with no conflict is to be supported: a few measures of its alignment, weighed."""

import json
import math
from collections.abc import Mapping

from chat.citations.checker.alignment import Alignment, Pair
from chat.citations.checker.clauses import SAME
from chat.citations.checker.lexicon import WORDS
from chat.citations.checker.statements import demands
from chat.citations.checker.terms import HEAVY, Term

WEIGHTS_FILE = WORDS.parent / "support.json"
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
# Every other measure counts against a claim.
IN_FAVOUR = ("aligned share", "known share", "aligned weight", "source share", "length")


def likelihood(measures: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-WEIGHTS["bias"] - sum(WEIGHTS[name] * value for name, value in measures.items())))


def measure(alignment: Alignment) -> dict[str, float]:
    statement, pairs = alignment.statement, alignment.pairs
    known = {term: _known(term, pair, alignment) for pair in pairs for term in pair.clause.words}
    total = sum(term.weight for term in known) or 1
    missing = {term: term.weight * (1 - score) for term, score in known.items()}
    gaps = [sum(missing[term] for term in pair.clause.words) for pair in pairs]
    strange = [term for term, score in known.items() if score < 0.5 and term.weight >= HEAVY]
    stated = [pair for pair in pairs if not pair.clause.is_label] or pairs
    return {
        "aligned share": alignment.share,
        "known share": 1 - sum(missing.values()) / total,
        "aligned weight": math.log1p(sum(term.weight for pair in pairs for term in pair.firm)),
        "source share": max(alignment.said.share_of(pair.main.words) if pair.main else 0 for pair in pairs),
        "worst clause": max(_unknown_share(pair, missing) for pair in stated),
        "last clause": _unknown_share(pairs[-1], missing),
        "widest gap": math.log1p(max(gaps)),
        "strange nouns": math.log1p(sum(term.kind != "verb" for term in strange)),
        "strange verbs": math.log1p(sum(term.kind == "verb" for term in strange)),
        "strange demand": max(_unknown_share(pair, missing) * demands(pair.clause) for pair in pairs),
        "strange denial": min(1, sum(_is_strange_denial(pair) for pair in pairs)),
        "length": math.log1p(total),
        "provisions": math.log(len(alignment.provisions)),
        "advice": statement.is_advice,
    }


def _known(term: Term, pair: Pair, alignment: Alignment) -> float:
    """How well a word is accounted for: by its provision, or less well by the passages or the question."""
    statement = alignment.statement
    score = pair.links[term].score if term in pair.links else 0.0
    if score >= SAME or term in statement.circumstances:
        return 1.0
    if term.figure:
        return float(term.figure.casual)
    for provision in alignment.candidates:
        nearness = 0.85 if provision.source is pair.provision.source or provision in alignment.provisions else 0.5
        if nearness > score and provision.vocabulary.score(term) >= SAME:
            score = nearness
    if not demands(pair.clause) and not term.kind == "office" and statement.asked.score(term) >= 0.65:
        score = max(score, 0.85)
    return max(score, 0.6) if pair.clause.is_label else score


def _unknown_share(pair: Pair, missing: Mapping[Term, float]) -> float:
    # The added half keeps a clause of one small word from counting as wholly unknown.
    return sum(missing[term] for term in pair.clause.words) / (pair.clause.weight + 0.5)


def _is_strange_denial(pair: Pair) -> bool:
    return pair.clause.denies and not any(clause.denies for clause in pair.provision.stated)
