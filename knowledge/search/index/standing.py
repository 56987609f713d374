"""What a document's title tells: the names people call it by, its place and its legal rank."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from knowledge.search.question.matter import PATTERNS
from knowledge.text.titles import NATION, plain_title, spoken_key

_DIVISION = "(?:壮族|回族|维吾尔)?自治[区州县]|经济特区|新区|[省市县区]"
_PLACE = re.compile(rf"(?:\d{{4}}年度?)?([\u4e00-\u9fff]{{2,4}}?)(?:{_DIVISION})(?![场政容域])")
_NOT_A_PLACE = re.compile(r"关于|^城$|[上超社灾军景园矿灌]$|(?<=..)[城地]$|保护|名胜|开发|保税|行政|人民")
_RANKS = {r"法典$": 1.0, r"(?<![办方做])法$": 0.67, r"^最高人民": 0.45, r"(?:条例|规定|办法|细则|规则|决定)$": 0.0}
_KIND = PATTERNS.section("titles")["kind"]
RANK_WEIGHT, SIZE_WEIGHT = 0.38, 0.07
# Guides, FAQs and local rules are what a service centre is asked about, so they stand as high as a major law.
LOCAL_STANDING = 0.35
FEW_DOCUMENTS, MANY_DOCUMENTS = 10, 1000


@dataclass(frozen=True)
class Title:
    text: str
    names: tuple[str, ...]  # as `spoken_key` spells them, the fullest first
    places: tuple[str, ...]
    is_provincial: bool
    rank: float | None  # 1 for a code, down to 0 for a regulation; None unless it is national legislation
    matter: str  # 居住证 for 示例市居住证管理办法; empty unless the title has such a form


@lru_cache(maxsize=50_000)
def read_title(title: str) -> Title:
    plain = plain_title(title)
    names, places, rest = [plain], [], plain.lstrip("《")
    while (place := _PLACE.match(rest)) and not _NOT_A_PLACE.search(place[1]):
        places.append(place[1])
        names += [rest, rest := rest[place.end() :]]
    if "关于" in rest:
        names.append(rest[rest.index("关于") :])
    rank = None if places else next((rank for pattern, rank in _RANKS.items() if re.search(pattern, plain)), None)
    keys = tuple(key for key in dict.fromkeys(map(spoken_key, names)) if len(key) > 1)
    matter, is_plain = _KIND.subn("", rest.removeprefix(NATION))
    matter = matter if is_plain and "关于" not in matter else ""
    return Title(
        title, keys, tuple(places), len(places) == 1 and bool(re.search("省|自治区", plain[:12])), rank, matter
    )


def breadth(documents: int) -> float:
    """From 0 for a few chosen documents to 1 for a statute book."""
    return min(1.0, math.log(max(documents / FEW_DOCUMENTS, 1), MANY_DOCUMENTS / FEW_DOCUMENTS))


def standing(titles: Sequence[Title], sizes: Sequence[int]) -> NDArray[np.float64]:
    """In a whole statute book most questions are about a few basic laws; among a few chosen documents, any."""
    each = [
        LOCAL_STANDING if title.rank is None else RANK_WEIGHT * title.rank + SIZE_WEIGHT * math.log(size / 50)
        for title, size in zip(titles, sizes, strict=True)
    ]
    return np.array(each)
