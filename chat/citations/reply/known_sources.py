"""Tells the documents and clauses of the passages from those that a model made up."""

import re
import unicodedata

import cn2an

from chat.citations.pieces import Grounds
from chat.citations.words import REFERRAL, squeeze

_NUMBER = r"[\d零〇一二两三四五六七八九十百千]{1,8}"
_CLAUSE = re.compile(rf"第 ?({_NUMBER}) ?条(之[一二三四五六七八九十])?|\barticle (\d{{1,4}})", re.IGNORECASE)
_TITLE = re.compile(r"《([^《》]{1,100})》")


def clause_numbers(text: str) -> set[str]:
    """The articles that a text names, spelled one way."""
    return {_arabic(found[1] or found[3]) + (found[2] or "") for found in _CLAUSE.finditer(text)}


def _arabic(numeral: str) -> str:
    if numeral.isdecimal():
        return str(int(numeral))
    try:
        return str(int(cn2an.cn2an(numeral, "normal")))
    except (ValueError, KeyError):
        return numeral


def _key(title: str) -> str:
    return squeeze(unicodedata.normalize("NFKC", title)).removeprefix("中华人民共和国")


def _shortens(short: str, title: str) -> bool:
    remaining = iter(title)
    return len(short) > 1 and all(character in remaining for character in short)


class References:
    def __init__(self, grounds: Grounds) -> None:
        self._passages = grounds.passages
        self._titles = [_key(passage.document) for passage in grounds.passages]
        self._clauses = [clause_numbers(passage.clause) for passage in grounds.passages]
        mentions = "\n".join([grounds.question, *(f"{p.document} {p.clause} {p.text}" for p in grounds.passages)])
        self._mentioned_words = _key(mentions)
        self._mentioned_titles = {_key(title) for title in _TITLE.findall(mentions)}
        self._mentioned_clauses = clause_numbers("\n".join([grounds.question, *(p.text for p in grounds.passages)]))

    def find(self, title: str, clause: str = "") -> frozenset[int]:
        """The numbers of the passages that a title, perhaps shortened, and a clause can mean."""
        key, numbers = _key(title), clause_numbers(clause)
        indexes = [index for index, known in enumerate(self._titles) if known == key]
        indexes = indexes or [index for index, known in enumerate(self._titles) if _shortens(key, known)]
        if numbers:
            indexes = [index for index in indexes if numbers & self._clauses[index]]
        elif clause:
            indexes = [index for index in indexes if _key(clause) in _key(self._passages[index].clause)]
        return frozenset(index + 1 for index in indexes)

    def invented(self, text: str) -> str:
        """The first document or article named in the text that neither the passages nor the question name."""
        for found in _TITLE.finditer(text):
            if not self.find(found[1]) and not self._is_mentioned(_key(found[1])):
                return found[0]
            clause = _CLAUSE.match(text, found.end())
            if clause and clause_numbers(clause[0]) - self._mentioned_clauses and not self.find(found[1], clause[0]):
                return found[0] + clause[0]
        known = self._mentioned_clauses.union(*self._clauses)
        return next((found[0] for found in _CLAUSE.finditer(text) if clause_numbers(found[0]) - known), "")

    def only_cites(self, text: str) -> bool:
        """Whether the text names a source, as in 法律依据：《某办法》第四条, and says nothing else."""
        names_source = any(self.find(title) for title in _TITLE.findall(text)) or _CLAUSE.search(text)
        return bool(names_source) and not squeeze(REFERRAL.sub("", _CLAUSE.sub("", _TITLE.sub("", text))))

    def _is_mentioned(self, key: str) -> bool:
        return key in self._mentioned_words or any(_shortens(key, title) for title in self._mentioned_titles)
