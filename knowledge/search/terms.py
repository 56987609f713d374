"""An article's keywords: words, character pairs and single characters, each with its BM25 weight."""

import zlib
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import rjieba

from knowledge.models import Article
from knowledge.search.clauses import CLAUSE, ClauseNumber, clause_number
from knowledge.search.text import RUN, normalize

# Raise it with any change to this file: stored terms of another version are made again in the background.
VERSION = 1
POSTING = np.dtype([("term", "<u4"), ("weight", "u1")])
FULL_WEIGHT = 255
K1, B = 1.2, 0.75
# A constant in place of BM25's average length lets weights be stored, and agree between knowledge bases.
USUAL_LENGTH = 110
HEADING_WEIGHT, LABEL_WEIGHT = 1.0, 2.0


def word_term(word: str) -> str:
    return f"={word}"


def clause_term(number: ClauseNumber) -> str:
    return f"§{number.number}.{number.insertion}"


def term_id(term: str) -> int:
    return zlib.crc32(term.encode())


def pairs(run: str) -> Iterator[str]:
    return (run[start : start + 2] for start in range(len(run) - 1))


def count_terms(normalized: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    for run in RUN.findall(normalized):
        if run.isascii():
            counts[word_term(run)] += 1
        else:
            counts.update(map(word_term, rjieba.cut_for_search(run)))
            counts.update(pairs(run))
            counts.update(run)
    return counts


_count_heading = lru_cache(maxsize=64)(count_terms)


def label_of(article: Article) -> str:
    """What the clause says beyond its number: a guide's heading or a FAQ's question."""
    return CLAUSE.sub("", article.clause, count=1).strip() if CLAUSE.match(article.clause) else article.clause


def heading_of(article: Article) -> str:
    title = article.document.title.removeprefix("中华人民共和国")
    return " ".join(filter(None, [title, article.chapter, article.section]))


def packed_terms(article: Article) -> bytes:
    body = normalize(article.text)
    damping = 1 - B + B * len(body) / USUAL_LENGTH
    counts = {term: count / damping for term, count in count_terms(body).items()}
    fields = [
        (_count_heading(normalize(heading_of(article))), HEADING_WEIGHT),
        (count_terms(normalize(f"{label_of(article)}\n{article.phrasings}")), LABEL_WEIGHT),
    ]
    for terms, weight in fields:
        for term in terms:
            counts[term] = counts.get(term, 0) + weight
    if number := clause_number(normalize(article.clause)):
        counts[clause_term(number)] = LABEL_WEIGHT
    frequencies = np.fromiter(counts.values(), float)
    postings = np.empty(len(counts), POSTING)
    postings["term"] = np.fromiter(map(term_id, counts), np.uint32)
    postings["weight"] = np.ceil(FULL_WEIGHT * frequencies / (frequencies + K1))
    return postings.tobytes()
