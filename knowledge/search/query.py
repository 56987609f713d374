"""A question as search reads it: its telling words, their official equivalents, and the terms to look up."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby

import rjieba

from knowledge.search.clauses import CLAUSE, number_of
from knowledge.search.glossary import Glossary, translations
from knowledge.search.terms import clause_term, pairs, word_term
from knowledge.search.text import RUN, normalize, word_list

WORD, PAIR, CHARACTER, TRANSLATION = 1.0, 0.5, 0.7, 0.6
# A pasted page costs no more than a long question.
MAX_TERMS = 400


@dataclass(frozen=True)
class Query:
    text: str  # normalized
    words: tuple[str, ...]  # without filler
    translations: Glossary
    terms: dict[str, float]


def read_query(question: str, staff_glossary: Glossary) -> Query:
    text = normalize(question).strip()
    phrases = [list(words) for run in RUN.findall(CLAUSE.sub(" ", text)) for words in _without_filler(run)]
    translated = translations(text, staff_glossary)
    terms: Counter[str] = Counter()
    for words in phrases:
        terms |= phrase_terms("".join(words), 1.0)
    for officials in translated.values():
        for official in officials:
            terms |= phrase_terms(official, TRANSLATION)
    terms |= {clause_term(number_of(clause)): WORD for clause in CLAUSE.finditer(text)}
    words = list(dict.fromkeys(word for phrase in phrases for word in phrase))
    return Query(text, tuple(words), translated, dict(terms.most_common(MAX_TERMS)))


def phrase_terms(phrase: str, weight: float) -> dict[str, float]:
    if phrase.isascii():
        return {word_term(phrase): weight * WORD}
    return (
        dict.fromkeys(phrase, weight * CHARACTER)
        | dict.fromkeys(pairs(phrase), weight * PAIR)
        | {word_term(word): weight * WORD for word in rjieba.cut_for_search(phrase) if len(word) > 1}
    )


def _without_filler(run: str) -> list[list[str]]:
    filler = word_list("filler.txt")
    words = [run] if run.isascii() else rjieba.cut(run, False)
    return [list(group) for is_filler, group in groupby(words, filler.__contains__) if not is_filler]
