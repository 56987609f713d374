"""Two simpler ways to place citations, for comparison."""

import math
import re
from collections import Counter
from collections.abc import Callable
from functools import cache

import rjieba

from benchmarks.citing.cases import Case
from benchmarks.corpus import statutes
from chat.citations.findings import Evidence, Finding, Reason, Verdict
from chat.citations.pieces import Claim


def _words(text: str) -> set[str]:
    return {word for word in rjieba.cut(text) if word.isalnum()}


@cache
def _frequencies() -> Counter[str]:
    return Counter(word for row in statutes().values() for word in _words(row["text"]))


def _overlap(text: str, passage: str) -> float:
    weights = {word: math.log(len(statutes()) / (1 + _frequencies()[word])) for word in _words(text)}
    return sum(weights[word] for word in weights.keys() & _words(passage)) / (sum(weights.values()) or 1)


def _citing(source: int, start: int, end: int) -> Claim:
    return Claim("", start, end, Finding(Verdict.SUPPORTED, Reason.REWORDING, (Evidence(source, 0, 0),)))


def best_passage_everywhere(case: Case) -> list[Claim]:
    """The passage most like the question, on every plain sentence."""
    scores = [_overlap(case.grounds.question, passage.text) for passage in case.grounds.passages]
    return [
        _citing(scores.index(max(scores)) + 1, s.start, s.end)
        for s in case.sentences
        if re.fullmatch(r"[^-*#].*[。！]", case.answer[s.start : s.end], re.DOTALL)
    ]


def similarity_rule(threshold: float) -> Callable[[Case], list[Claim]]:
    """RAGFlow's rule: the best of 0.7 x overlap + 0.3 x cosine, if it reaches the threshold. Needs Django."""
    return lambda case: [claim for score, claim in _similarities(case) if score >= threshold]


@cache
def _similarities(case: Case) -> list[tuple[float, Claim]]:
    from knowledge.search.embedding.embedder import current_embedder

    texts = [case.answer[s.start : s.end] for s in case.sentences]
    passages = [passage.text for passage in case.grounds.passages]
    vectors = current_embedder().embed([*texts, *passages], bulk=True)
    if vectors is None:
        raise SystemExit(f"The embedder is not available: {current_embedder().problem}")
    found = []
    for sentence, text, cosines in zip(case.sentences, texts, vectors @ vectors[len(texts) :].T, strict=False):
        scores = [0.7 * _overlap(text, p) + 0.3 * float(cosine) for p, cosine in zip(passages, cosines, strict=True)]
        found.append((max(scores), _citing(scores.index(max(scores)) + 1, sentence.start, sentence.end)))
    return found
