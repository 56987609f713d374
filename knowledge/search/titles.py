"""What a document's title tells: the names people call it by, its place and its legal rank."""

import re
from dataclasses import dataclass
from functools import lru_cache

from knowledge.search.text import RUN, normalize

_NOTE = re.compile(r"\((?![一二三四五六七八九十]\))[^()]*\)|[_ -]*\d{4}[\d年月日版修订正_ -]*$")
_ISSUED = re.compile(r"(?:印发|发布|公布|转发)《(.+)》的")
_DISPENSABLE = re.compile("中华人民共和国|暂行|试行|管理|居民|[省市县]")
_PLACE = re.compile(
    r"(?:\d{4}年度?)?([\u4e00-\u9fff]{2,4}?)(?:(?:壮族|回族|维吾尔)?自治[区州县]|经济特区|新区|[省市县区])"
)
_NOT_A_PLACE = re.compile(r"关于|[城上超地社灾军景园矿林山灌]$|保护|名胜|开发|保税|行政|人民")
_RANKS = [(re.compile(r"法典$"), 1.0), (re.compile(r"(?<![办方做])法$"), 0.6), (re.compile(r"^最高人民"), 0.3)]


@dataclass(frozen=True)
class Title:
    text: str
    names: tuple[str, ...]  # as `name_key` spells them, the fullest first
    places: tuple[str, ...]
    rank: float  # 1 for a code, down to 0 for regulations, guides and the rest


def name_key(normalized: str) -> str:
    """A law's name without the words that people leave out."""
    return _DISPENSABLE.sub("", "".join(RUN.findall(normalized)))


@lru_cache(maxsize=50_000)
def read_title(title: str) -> Title:
    plain = _NOTE.sub("", normalize(title)).strip()
    if issued := _ISSUED.search(plain):
        plain = issued[1]
    names, places, rest = [plain], [], plain.lstrip("《")
    while (place := _PLACE.match(rest)) and not _NOT_A_PLACE.search(place[1]):
        places.append(place[1])
        names += [rest, rest := rest[place.end() :]]
    if "关于" in rest:
        names.append(rest[rest.index("关于") :])
    rank = next((rank for pattern, rank in _RANKS if pattern.search(plain)), 0.0)
    keys = tuple(key for key in dict.fromkeys(map(name_key, names)) if len(key) > 1)
    return Title(title, keys, tuple(places), rank)
