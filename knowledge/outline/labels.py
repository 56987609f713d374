"""The numbering of Chinese official writing: 第九条, 第二章, 一、, （一） and 1."""

import re
from typing import NamedTuple

from knowledge.outline.words import any_of

DIGITS = "零一二三四五六七八九"
CHINESE = "[一二三四五六七八九十百千零〇○两廿卅]{1,9}"
NUMERAL = rf"(?:{CHINESE}|[0-9]{{1,4}})"
_VALUES = {digit: value for value, digit in enumerate(DIGITS)} | dict.fromkeys("〇○◯ΟОOo", 0) | {"两": 2}
_VALUES |= {str(value): value for value in range(10)}
_UNITS = {"十": 10, "廿": 20, "卅": 30, "百": 100, "千": 1000}

ARTICLE = re.compile(rf"(第)? ?({NUMERAL})(?: ?([条條]))?(?:之([一二三四五六七八九十]{{1,3}}))?")
_REFERENCE = re.compile(any_of("reference_tails"))
_DIVISION = re.compile(rf"第 ?({NUMERAL}) ?(分编|编|篇|部分|章|节)[ 、:：.]*([^。；]{{0,60}})")
# From the highest rank to the lowest.
_ITEMS = [
    re.compile(pattern)
    for pattern in (
        rf"({CHINESE}) ?[、.．] ?",
        rf"[（(] ?({CHINESE}) ?[）)][、.． ]?",
        r"([0-9]{1,3}) ?(?:、|[.．](?![0-9])|[.．](?=[12][0-9]{3}年)) ?",
        r"[0-9]{1,2}\.([0-9]{1,2}) (?=[^0-9])",
        r"[（(]?([0-9]{1,2})[）)][、.． ]?",
    )
]
_BULLET = re.compile(r"[①-⑳⑴-⒛•●◆■□☐※★]|[-*] ")
SENTENCE_END = tuple("。！？；：!?;:")


class ArticleLabel(NamedTuple):
    number: int
    insert: int  # 1 for 之一
    body: str
    spaced: bool  # set off from its text, as a mention in a sentence never is
    complete: bool  # has both 第 and 条

    @property
    def clause(self) -> str:
        return f"第{to_chinese(self.number)}条" + (f"之{to_chinese(self.insert)}" if self.insert else "")


class Division(NamedTuple):
    unit: str
    heading: str


class Item(NamedTuple):
    rank: int  # 0 for 一、, 1 for （一）, 2 for 1.
    number: int
    body: str


def to_number(numeral: str) -> int:
    """Reads 一百零三, 二〇一五 and 103 alike."""
    total = digits = 0
    for char in numeral:
        if char in _UNITS:
            total, digits = total + (digits or 1) * _UNITS[char], 0
        else:
            digits = digits * 10 + _VALUES[char]
    return total + digits


def to_chinese(number: int) -> str:
    if not 0 < number < 10_000:
        return str(number)
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    spelled = "".join(DIGITS[int(digit)] + (unit if digit != "0" else "") for digit, unit in places)
    return re.sub("零+", "零", spelled).strip("零").removeprefix("一" if 10 <= number < 20 else "")


def is_mention(text: str) -> bool:
    """Whether the text opens by citing an article, as a wrapped line may: 第十二条规定的材料."""
    match = ARTICLE.match(text)
    return bool(match and match[1] and match[3] and _REFERENCE.match(text, match.end()))


def article_label(text: str) -> ArticleLabel | None:
    match = ARTICLE.match(text)
    if not match or not (match[1] or match[3]) or _REFERENCE.match(text, match.end()):
        return None
    rest = text[match.end() :]
    spaced, complete = rest[:1] in " 【〔[（(：:、.．", bool(match[1] and match[3])
    if not (complete or rest[:1] == " "):
        return None
    return ArticleLabel(to_number(match[2]), to_number(match[4] or ""), rest.lstrip(" ：:、.．"), spaced, complete)


def division(text: str) -> Division | None:
    if text in ("附则", "总则", "分则", "序言"):
        return Division("附则", text)
    match = _DIVISION.fullmatch(text)
    if not match or _REFERENCE.match(text, match.end(2)) or text.endswith(("，", "：")):
        return None
    return Division(match[2], f"第{match[1]}{match[2]} {match[3].replace(' ', '')}".strip())


def item(text: str) -> Item | None:
    for rank, pattern in enumerate(_ITEMS):
        if match := pattern.match(text):
            return Item(rank, to_number(match[1]), text[match.end() :])
    return None


def is_labelled(text: str) -> bool:
    label = article_label(text)
    return bool((label and label.complete) or division(text) or item(text) or _BULLET.match(text))


def is_caption(text: str, longest: int = 40) -> bool:
    """Whether the text is short and no sentence."""
    return 0 < len(text) <= longest and not re.search("[。；;，,]", text)
