"""Reads a message as a reply to a menu."""

import re
from dataclasses import replace

from chat.answering.matters.words import gist, pattern, plain, unwrapped
from chat.models.memory import Asking, Menu, Option
from knowledge.items.fields import Field
from knowledge.search.question.aspects import read_aspects
from knowledge.text.numerals import NUMERAL, to_number
from knowledge.text.spelling import normalize

LONGEST_PICK = 40
POSITION = re.compile(rf"(?:(?P<backwards>倒数)?(?P<ordinal>第))?(?P<number>{NUMERAL})(?(ordinal)[个项种条]?|号?)")
LAST = re.compile("(?:最后|最下面)一?[个项种条]?")
# 1.5 and 1、2 are not the fifteenth or the twelfth.
TWO_NUMBERS = re.compile(r"[0-9]\W+[0-9]")


def fields_in(text: str) -> tuple[str, ...]:
    return tuple(Field[aspect.name].value for aspect in read_aspects(text).aspects)


def picked(text: str, menu: Menu) -> Option | None:
    """By its message, its label, its place, or words that only it has. 第二个多少钱 also says what is asked of it."""
    if option := _named(text, menu):
        return option
    if len(text) > LONGEST_PICK + max((len(option.label) for option in menu.options), default=0):
        return None
    matter = read_aspects(text).matter
    option = _named(matter, menu) or _at_position(matter, menu) or _told_apart(matter, menu)
    if option and (fields := fields_in(text)):
        return replace(option, request=replace(option.request, fields=fields))
    return option


def position_in(text: str, count: int) -> int | None:
    """From 1. It may lie outside the menu."""
    if LAST.fullmatch(gist(text)):
        return count
    if TWO_NUMBERS.search(normalize(text)) or not (found := POSITION.fullmatch(gist(text))):
        return None
    return count + 1 - to_number(found["number"]) if found["backwards"] else to_number(found["number"])


def declines(text: str, menu: Menu) -> bool:
    """都不是, or 不知道."""
    if not menu.is_open or len(text) > LONGEST_PICK:
        return False
    around, refusal = pattern("around").pattern, f"{pattern('none_of_these').pattern}|{pattern('unsure').pattern}"
    return bool(re.fullmatch(f"(?:{around}|也){{0,4}}(?:{refusal})(?:{around}){{0,4}}", plain(text)))


def _named(text: str, menu: Menu) -> Option | None:
    for number, option in enumerate(menu.options, 1):
        if plain(text) in {plain(option.message), plain(option.label), plain(f"{number}{option.label}")} - {""}:
            return option
    return None


def _at_position(text: str, menu: Menu) -> Option | None:
    if "条" in text and not menu.is_open:
        return None  # an article, or a line of the answer since
    position = position_in(text, len(menu.options))
    return menu.options[position - 1] if position and 0 < position <= len(menu.options) else None


def _told_apart(text: str, menu: Menu) -> Option | None:
    if not menu.is_open or menu.asking is not Asking.MATTER:
        return None
    for words in unwrapped(text):
        if len(words) > 1 and (fitting := [option for option in menu.options if words in plain(option.label)]):
            return fitting[0] if len(fitting) == 1 else None
    return None
