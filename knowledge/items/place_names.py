"""How places are written: 广东省广州市天河区 is three of them, and 天河 is short for the last. Plain Python."""

import re
import unicodedata

from knowledge.items.fields import is_gap
from knowledge.items.words import WORDS

_LEVELS = {
    "省": "省|自治区|特别行政区",
    "市": "市|自治州|地区|盟",
    "街道": "街道(?:办事处)?|镇|乡|苏木",
    "区县": "新区|区|自治县|县|旗",
}
_SUFFIX = "|".join(_LEVELS.values())
# 景德镇市 and 开发区街道 go on after their first suffix; 济南市市中区 does not.
_GOES_ON = rf"(?<=[镇乡])[市区县]|(?:{_SUFFIX})$|街道"
_PART = re.compile(rf"(?:\w县|\w{{2,}}?(?:{_SUFFIX}))(?!{_GOES_ON})|.+")
_SHORT = re.compile(rf"(\w{{2,}}?)(?:壮族|回族|维吾尔)?(?:{_SUFFIX})")
_EVERYWHERE = re.compile("|".join(WORDS["regions"]["everywhere"]))
_OWN_LEVEL = re.compile(r"(?:\([省市区县]?本级\)|(?:(?<=[省市区县])[省市区县])?本级)$|市辖区")


def path_of(text: str) -> tuple[str, ...]:
    """The places that a cell names, from the top down. Empty for 全市 and the like."""
    plain = unicodedata.normalize("NFKC", text).strip()
    if is_gap("", plain):
        return ()
    pieces = [piece for piece in re.split(r"[\s/\\>|,、·→—-]+", plain) if not _EVERYWHERE.fullmatch(piece)]
    return tuple(name for piece in pieces for name in _PART.findall(_OWN_LEVEL.sub("", piece)))


def level_of(name: str, above: str | None) -> str:
    """By its suffix, or else one below the level above it. A 市 within a 市 ranks as a county."""
    level = next((level for level, suffix in _LEVELS.items() if re.search(f"(?:{suffix})$", name)), None)
    below = {None: "区县", "省": "市", "市": "区县"}.get(above, "街道")
    return below if level is None or level == above == "市" else level


def short_name(name: str) -> str:
    match = _SHORT.fullmatch(name)
    return match[1] if match else name
