"""How places are written: 广东省广州市天河区 is three of them, and 天河 is short for the last. Plain Python."""

import re
import unicodedata

from knowledge.items.fields import is_gap
from knowledge.items.words import WORDS

_LEVELS = {
    "省": "省|自治区|特别行政区",
    "市": "市|自治州|地区|盟",
    "街道": "街道(?:办事处)?|镇|乡|苏木|社区",
    "区县": "新区|区|自治县|县|旗",
}
_RANKS = ["省", "市", "区县", "街道"]
LONGEST_NAME = 50
_SUFFIX = "|".join(_LEVELS.values())
# 景德镇市 and 开发区街道 go on after their first suffix; 济南市市中区 does not.
_GOES_ON = rf"(?<=[镇乡])[市区县]|(?:{_SUFFIX})$|街道"
_PART = re.compile(rf"(?:\w县|\w{{2,}}?(?:{_SUFFIX}))(?!{_GOES_ON})|.+")
_SHORT = re.compile(rf"(\w{{2,}}?)(?:壮族|回族|维吾尔)?(?:{_SUFFIX})")
_EVERYWHERE = re.compile("|".join(WORDS["regions"]["everywhere"]))
_NO_PLACE = re.compile("|".join(WORDS["regions"]["no_place"]))
_OWN_LEVEL = re.compile(r"(?:\([省市区县]?本级\)|(?:(?<=[省市区县])[省市区县])?本级)$|市辖区")


class UnclearRegion(ValueError):
    """The message is for staff, in Chinese."""


def paths_of(text: str) -> list[tuple[str, ...]]:
    """The places that a cell lists, each from the top down. 全市 and the like list none."""
    paths: list[tuple[str, ...]] = []
    for piece in re.split(r"[,、;\n]", unicodedata.normalize("NFKC", text)):
        for at, name in enumerate(_names_in(piece)):
            if len(name) > LONGEST_NAME or _NO_PLACE.search(name):
                raise UnclearRegion(f"“{text[:LONGEST_NAME]}”不是区划的名称")
            above = last = paths.pop() if paths else ()
            while above and not _may_hold(above[-1], name, is_listed=at == 0):
                above = above[:-1]
            # 广州市/广州市天河区 repeats itself, and lists nothing.
            paths += [last] * (above != last and name not in last) + [(*above, name)]
    return list(dict.fromkeys(paths))


def _names_in(text: str) -> list[str]:
    pieces = [] if is_gap("", text) else re.split(r"[\s/\\>|·→—-]+", text.strip())
    named = (piece for piece in pieces if not _EVERYWHERE.fullmatch(piece) and not is_gap("", piece))
    return [name for piece in named for name in _PART.findall(_OWN_LEVEL.sub("", piece))]


def _may_hold(outer: str, inner: str, *, is_listed: bool) -> bool:
    levels = [_stated_level(outer), _stated_level(inner)]
    if outer == inner:
        return False
    if not (levels[0] and levels[1]) or levels == ["市", "市"] or (outer.endswith("新区") and levels[1] == "区县"):
        return not is_listed
    return _RANKS.index(levels[0]) < _RANKS.index(levels[1])


def _stated_level(name: str) -> str | None:
    return next((level for level, suffix in _LEVELS.items() if re.search(f"(?:{suffix})$", name)), None)


def is_plainly_a_place(name: str, *, has_above: bool) -> bool:
    """天河区 is. 天河 might be any word, and 城区 is a district only after its city."""
    return bool(_stated_level(name) and (has_above or _SHORT.fullmatch(name) or re.fullmatch(r"\w县", name)))


def level_of(name: str, above: str | None) -> str:
    """By its suffix, or else one below the level above it. A 市 within a 市 ranks as a county."""
    level = _stated_level(name)
    below = {None: "区县", "省": "市", "市": "区县"}.get(above, "街道")
    return below if level is None or level == above == "市" else level


def short_name(name: str) -> str:
    match = _SHORT.fullmatch(name)
    return match[1] if match else name
