"""An article's keywords: characters, pairs of characters and Latin words, each with its BM25 weight."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from knowledge.models import Article
from knowledge.text.clause_numbers import CLAUSE, ClauseNumber, clause_number
from knowledge.text.spelling import RUN, normalize
from knowledge.text.titles import NATION

# Raise it with any change to this file: stored terms of another version are made again in the background.
VERSION = 2
POSTING = np.dtype([("term", "<u4"), ("weight", "u1")])
FULL_WEIGHT = 255
K1, B = 1.0, 0.75
# A constant in place of BM25's average length lets weights be stored, and agree between knowledge bases.
USUAL_LENGTH = 110
# As occurrences in the text. A guide's section (办理材料) means little without its title; a 条 stands by itself.
TITLE_OF_STATUTE, TITLE_OF_GUIDE, CHAPTER, LABEL = 0.2, 1.0, 0.5, 2.0
_NUMBERING = re.compile("第[0-9一二三四五六七八九十百]+分?[编章节]")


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
            counts.update(pairs(run))
            counts.update(run)
    return counts


@lru_cache(maxsize=64)
def _count_heading(heading: str) -> Counter[str]:
    return count_terms(normalize(heading))


def _short_title(article: Article) -> str:
    return article.document.title.removeprefix(NATION)


def label_of(article: Article) -> str:
    """What the clause says beyond its number: a guide's heading or a FAQ's question."""
    return CLAUSE.sub("", article.clause, count=1).strip() if CLAUSE.match(article.clause) else article.clause


def heading_of(article: Article) -> str:
    return " ".join(_NUMBERING.sub("", f"{_short_title(article)} {article.chapter} {article.section}").split())


def packed_terms(article: Article) -> bytes:
    body = normalize(article.text)
    damping = 1 - B + B * len(body) / USUAL_LENGTH
    counts = {term: count / damping for term, count in count_terms(body).items()}
    number = clause_number(normalize(article.clause))
    fields = [
        (_count_heading(_short_title(article)), TITLE_OF_STATUTE if number else TITLE_OF_GUIDE),
        (_count_heading(_NUMBERING.sub("", f"{article.chapter} {article.section}")), CHAPTER),
        (count_terms(normalize(f"{label_of(article)}\n{article.phrasings}")), LABEL),
    ]
    for terms, weight in fields:
        for term in terms:
            counts[term] = counts.get(term, 0) + weight
    if number:
        counts[clause_term(number)] = LABEL
    frequencies = np.fromiter(counts.values(), float)
    postings = np.empty(len(counts), POSTING)
    postings["term"] = np.fromiter(map(term_id, counts), np.uint32)
    postings["weight"] = np.ceil(FULL_WEIGHT * frequencies / (frequencies + K1))
    return postings.tobytes()
