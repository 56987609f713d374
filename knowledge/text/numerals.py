"""Numerals to numbers and back."""

import re

from knowledge.text.tables import table

DIGITS = "零一二三四五六七八九"
CHINESE = "[一二三四五六七八九十百千零〇○两廿卅]{1,9}"
# As it numbers an article, a chapter or an item.
NUMERAL = rf"(?:{CHINESE}|[0-9]{{1,4}})"
ENGLISH: dict[str, int] = table("numerals")

# Typists write zero with whatever looks like it.
_VALUES = {digit: value for value, digit in enumerate(DIGITS)} | dict.fromkeys("〇○◯ΟОOo", 0) | {"两": 2}
_UNITS = {"十": 10, "廿": 20, "卅": 30, "百": 100, "千": 1000}
_MYRIADS = {"亿": 10**8, "万": 10**4}
_SCALED = re.compile(r"(\d+\.\d+|.+点[^十百千万亿]+)([百千万亿]*)")
_CLIPPED = re.compile(r".*([百千万])[一二两三四五六七八九1-9]")
_VAGUE = re.compile("[一二两三四五六七八九]{2}[十百千]|[十百千][一二两三四五六七八九]{2}|两两|十十|百百|千千")


def to_number(numeral: str) -> int:
    """Reads 一百零三, 二〇一五, 3万 and 103 alike."""
    for myriad, size in _MYRIADS.items():
        many, found, rest = numeral.partition(myriad)
        if found:
            return to_number(many or "一") * size + to_number(rest)
    total = digits = 0
    for character in numeral:
        if character in _UNITS:
            total, digits = total + (digits or 1) * _UNITS[character], 0
        else:
            digits = digits * 10 + (_VALUES[character] if character in _VALUES else int(character))
    return total + digits


def to_amount(numeral: str) -> float:
    """A number as prose has it, which may also be 1,200, 1.5万, 三点五, 一万五 or twenty-one.

    Raises ValueError for numerals that make no one number, such as 二三十.
    """
    numeral = numeral.replace(",", "").replace(" ", "")
    if numeral.partition("-")[0] in ENGLISH:
        return float(sum(ENGLISH[part] for part in numeral.split("-")))
    if _VAGUE.search(numeral):
        raise ValueError(numeral)
    if scaled := _SCALED.fullmatch(numeral):
        whole, fraction = re.split("[.点]", scaled[1])
        return float(f"{to_number(whole)}.{to_number(fraction):0{len(fraction)}}") * to_number(scaled[2] or "一")
    if clipped := _CLIPPED.fullmatch(numeral):
        numeral += {"百": "十", "千": "百", "万": "千"}[clipped[1]]
    return float(to_number(numeral))


def to_chinese(number: int) -> str:
    if not 0 < number < 10_000:
        return str(number)
    places = zip(f"{number:04}", ("千", "百", "十", ""), strict=True)
    spelled = "".join(DIGITS[int(digit)] + (unit if digit != "0" else "") for digit, unit in places)
    return re.sub("零+", "零", spelled).strip("零").removeprefix("一" if 10 <= number < 20 else "")
