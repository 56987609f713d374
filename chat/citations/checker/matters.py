"""What a claim is about: which certificate, which place, and which kind of period."""

import re
from collections.abc import Sequence

from chat.citations.checker.lexicon import pattern, table
from chat.citations.findings import Passage
from knowledge.text.spelling import fold
from knowledge.text.titles import plain_title

_APPLIED_FOR = pattern("matters.applied_for")
_PAPER = pattern("matters.paper")
_PLACE = pattern("matters.place")
_PERIODS = {name: pattern(f"periods.{name}") for name in table("patterns")["periods"]}


def periods_in(text: str) -> set[str]:
    """The time that an office takes, the time that a citizen has, or how long a paper is good for."""
    return {name for name, cue in _PERIODS.items() if cue.search(text)}


def _papers_applied_for(text: str) -> set[str]:
    """补办身份证 is about the 身份证. 携带身份证 is not."""
    return {(match[1] or match[2])[-3:] for match in _APPLIED_FOR.finditer(text)}


def _overlap(papers: set[str], others: set[str]) -> bool:
    """Names are shortened freely, as 社会保障卡 to 社保卡, so one telling character in common will do."""
    return any(set(one[:-1]) & set(other[:-1]) or one[-2:] == other[-2:] for one in papers for other in others)


class Matters:
    def __init__(self, passages: Sequence[Passage], question: str) -> None:
        self._passages = passages
        self._question = question
        titles = [plain_title(passage.document[:200]) for passage in passages]
        self._papers = [set(_PAPER.findall(title)) for title in titles]
        self._places = [_PLACE.match(title) for title in titles]
        self._in_text: dict[int, set[str]] = {}

    def unrelated(self, claim: str) -> set[int]:
        """The numbers of the passages on another matter than the claim's or, where that names none, the question's."""
        papers = _papers_applied_for(claim) or _papers_applied_for(self._question)
        places = self._places_in(claim) or self._places_in(self._question)
        return {
            index + 1
            for index, place in enumerate(self._places)
            if self._is_other_paper(index, papers, claim) or (place and self._is_other_place(place, places))
        }

    def _places_in(self, text: str) -> list[re.Match[str]]:
        return [place for place in self._places if place and (place[1] if len(place[1]) > 1 else place[0]) in text]

    def _is_other_place(self, place: re.Match[str], named: list[re.Match[str]]) -> bool:
        peers = {other[0] for other in named if other[2] == place[2]}
        return bool(peers) and place[0] not in peers

    def _is_other_paper(self, index: int, papers: set[str], claim: str) -> bool:
        own = self._papers[index]
        if not own or not papers or _overlap(own, papers):
            return False
        if not _papers_applied_for(claim) and any(paper in claim for paper in own):
            return False
        if index not in self._in_text:
            passage = self._passages[index]
            # A guide to 优惠卡 with a section on 学生卡 is about that card throughout.
            headings = (other.clause[:40] for other in self._passages if other.document == passage.document)
            sections = {paper for heading in headings for paper in _PAPER.findall(heading)}
            self._in_text[index] = sections | _papers_applied_for(fold(f"{passage.clause}。{passage.text}"))
        return not _overlap(self._in_text[index], papers)
