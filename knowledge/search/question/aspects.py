"""Splits a question into its matter (居住证) and what is asked of it (要带啥, 花钱不). Plain Python."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from knowledge.search.word_lists import Patterns
from knowledge.text.spelling import fold

_PATTERNS = Patterns("aspects.toml")
_QUESTION, _MORE = _PATTERNS.section("question"), _PATTERNS.section("more")
_CLAUSE = re.compile(r"[^,.;:!?。…~\s]+\??")
# The question stands at the end of a story, and a pasted page should cost no more than that.
LAST_CHARACTERS = 300
LONGEST_REQUEST_FOR_MORE = 30


class Aspect(StrEnum):
    CONDITIONS = "conditions"
    MATERIALS = "materials"
    TIME = "time"  # how long it takes
    FEE = "fee"
    PLACE = "place"
    HOURS = "hours"  # when the counter is open
    PHONE = "phone"
    COMPLAINTS = "complaints"
    LINK = "link"
    STEPS = "steps"


@dataclass(frozen=True)
class Asked:
    aspects: tuple[Aspect, ...]  # in the order asked; none for a general question, such as 怎么办理
    matter: str  # the text as typed, without the words that ask for them


class _Cue(NamedTuple):
    start: int
    end: int
    aspect: Aspect
    is_name: bool


def read_aspects(text: str) -> Asked:
    cues = [cue for start, clause in _asking_clauses(text) for cue in _cues(clause, start)]
    kept = zip([0, *(cue.end for cue in cues)], [*(cue.start for cue in cues), len(text)], strict=True)
    matter = " ".join(filter(None, (text[start:end].strip() for start, end in kept)))
    return Asked(tuple(dict.fromkeys(cue.aspect for cue in cues)), matter)


def asks_for_more(text: str) -> bool:
    """Whether the whole message only asks to hear more of the last answer: 详细一点, 没看懂, 还有吗."""
    if len(text) > LONGEST_REQUEST_FOR_MORE:
        return False
    rest, count = _MORE["asks"].subn("", fold(text))
    return bool(count) and not re.search(r"\w", _MORE["around"].sub("", rest))


def _asking_clauses(text: str) -> list[tuple[int, str]]:
    """The last run of clauses that ask, with any field names beside it (材料，费用), each with its offset."""
    offset = max(0, len(text) - LAST_CHARACTERS)
    run: list[tuple[int, str]] = []
    for found in reversed(list(_CLAUSE.finditer(fold(text[offset:])))):
        clause = found[0].rstrip("?")
        if _QUESTION["closing"].fullmatch(clause):
            continue
        tells = _QUESTION["telling"].match(found[0])
        asks = _QUESTION["asking"].search(found[0])
        if (asks and not tells) or (not tells and _cues(clause, 0)):
            run.insert(0, (offset + found.start(), clause))
        elif run:
            break
    return run


def _cues(clause: str, offset: int) -> list[_Cue]:
    apart: list[_Cue] = []
    for cue in sorted(_possible_cues(clause), key=lambda cue: (cue.start, -cue.end)):
        if not apart or cue.start >= apart[-1].end:
            apart.append(cue)
    kept: list[_Cue] = []
    for cue in reversed(apart):
        following = kept[0].start if kept else len(clause)
        if not cue.is_name:
            kept.insert(0, cue)
        elif _QUESTION["after_a_name"].fullmatch(clause, cue.end, following):
            kept.insert(0, cue._replace(end=following))
    # In 地址在哪 and 费用要多少钱 the name says what is asked, and so it does in 电话在哪.
    for index in range(1, len(kept)):
        name, cue = kept[index - 1 : index + 1]
        if name.is_name and not cue.is_name and cue.aspect is Aspect.PLACE and cue.end == len(clause.rstrip("呢啊呀")):
            kept[index] = cue._replace(aspect=cue.aspect if re.search("[办领请]", clause[cue.start :]) else name.aspect)
    return [cue._replace(start=offset + cue.start, end=offset + cue.end) for cue in kept]


def _possible_cues(clause: str) -> Iterator[_Cue]:
    for aspect, patterns, unless in _aspects():
        if not (unless and unless.search(clause)):
            for pattern, is_name in patterns:
                yield from (_Cue(*found.span(), aspect, is_name) for found in pattern.finditer(clause))


@cache
def _aspects() -> list[tuple[Aspect, list[tuple[re.Pattern[str], bool]], re.Pattern[str] | None]]:
    return [
        (
            Aspect(name),
            [
                (_PATTERNS.compile(source), kind == "names")
                for kind in ("asks", "names")
                for source in cues.get(kind, [])
            ],
            _PATTERNS.compile(cues["unless"]) if "unless" in cues else None,
        )
        for name, cues in _PATTERNS.table["aspects"].items()
    ]
