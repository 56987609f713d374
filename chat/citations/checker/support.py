"""Whether a claim that nothing contradicts is supported: a few measures of its alignment, weighed.

`python -m benchmarks.citing.train --write` refits the weights.
"""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path

from chat.citations.checker.claims import demands
from chat.citations.checker.clauses import SAME, Vocabulary
from chat.citations.checker.conflicts.denials import unmatched_denials
from chat.citations.checker.pairs import Alignment
from chat.citations.checker.terms import HEAVY, Term

WEIGHTS_FILE = Path(__file__).with_name("support.json")
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
# Every other measure counts against a claim.
IN_FAVOUR = ("unasked words aligned", "source clause said", "ending said")
# Well above a half, because a wrong blue badge does more harm than a missing one.
_LIKELY_ENOUGH = 0.7


def suffices(alignment: Alignment) -> bool:
    return any(pair.main for pair in alignment.pairs) and likelihood(measure(alignment)) >= _LIKELY_ENOUGH


def likelihood(measures: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-WEIGHTS["bias"] - sum(WEIGHTS[name] * value for name, value in measures.items())))


def measure(alignment: Alignment) -> dict[str, float]:
    statement = alignment.statement
    tone = {"opinion": float(statement.is_opinion), "advice": float(statement.is_advice)}
    return _of_claim(alignment) | _of_source(alignment) | tone


def _of_claim(alignment: Alignment) -> dict[str, float]:
    """How much of the claim the sources account for."""
    statement, pairs, known = alignment.statement, alignment.pairs, alignment.known
    aligned = {t: float(t in pair.firm or t in statement.circumstances) for pair in pairs for t in pair.clause.words}
    *earlier, last = clauses = [clause for clause in statement.clauses if not clause.is_label] or statement.clauses
    repeated = Vocabulary(earlier)
    scattered = sum(t.weight for pair in pairs for t, link in pair.firm.items() if link.clause is not pair.main)
    return {
        "unasked words aligned": 1 - _gap((term for term in known if statement.asked.score(term) < SAME), aligned),
        "worst clause unknown": max(_gap(clause.words, known) for clause in clauses),
        "worst clause unaligned": max(_gap(clause.words, aligned) for clause in clauses),
        "last clause unknown": _gap(last.words, known),
        "new words of last clause unknown": _gap((term for term in last.words if repeated.score(term) < SAME), known),
        "unknown demand": max(_gap(clause.words, known) * demands(clause) for clause in clauses),
        "unknown nouns": math.log1p(sum(known[t] < 0.6 and t.weight >= HEAVY and t.kind != "verb" for t in known)),
        "unmatched denial": any(map(unmatched_denials, pairs)),
        "scattered words": scattered / (sum(term.weight for term in known) + 0.5),
    }


def _of_source(alignment: Alignment) -> dict[str, float]:
    """How much of the provisions the claim says: a few shared words are not a restatement."""
    said = alignment.said.share_of
    provisions = [provision.clauses for provision in alignment.provisions if provision.clauses]
    return {
        "source clause said": max((said(pair.main.words) for pair in alignment.pairs if pair.main), default=0),
        "ending said": max((said(last.words) for *_, last in provisions), default=0),
    }


def _gap(terms: Iterable[Term], scores: Mapping[Term, float]) -> float:
    weighed = [(term.weight, scores[term]) for term in terms]
    # The added half keeps a clause of one small word from counting as wholly unknown.
    return sum(weight * (1 - score) for weight, score in weighed) / (sum(weight for weight, _ in weighed) + 0.5)
