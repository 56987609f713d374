"""The word lists in `words/`, loaded once."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

WORDS = Path(__file__).parent / "words"


def table(name: str) -> dict[str, Any]:
    return tomllib.loads((WORDS / f"{name}.toml").read_text(encoding="utf-8"))


def _lines(name: str) -> list[str]:
    lines = (WORDS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def stem(word: str) -> str:
    """An English word without its commonest endings. Chinese words are returned as they are."""
    return re.sub(r"(?<=[a-z]{3})(?:ies|ied|ing|ed|es|(?<!s)s|e|(?<![aeiou])y)$", "", word)


def _words(text: str) -> list[str]:
    return ["".join(stem(part) for part in word.split("-")) for word in text.split()]


def _groups(lines: Iterable[str]) -> dict[str, frozenset[str]]:
    """Each word with the lines it is on."""
    found = defaultdict(set)
    for line in lines:
        for word in _words(line):
            found[word].add(line)
    return {word: frozenset(groups) for word, groups in found.items()}


def _opposites() -> dict[str, set[str]]:
    found: dict[str, set[str]] = defaultdict(set)
    for line in _lines("contrasts"):
        for side in line.split("|"):
            for word in _words(side):
                found[word] |= set(_words(line)) - set(_words(side)) - {"|"}
    return dict(found)


_PATTERNS = table("patterns")


def pattern(name: str) -> re.Pattern[str]:
    section, key = name.split(".")
    return re.compile(_PATTERNS[section][key].replace("\n", ""))


ROLES = {word: role for role, words in table("roles").items() for word in _words(words)}
_CLASSES = {name: frozenset(_words(words)) for name, words in table("weights").items()}
EMPTY, LIGHT, NOT_NEGATIVE = _CLASSES["empty"], _CLASSES["light"], _CLASSES["not_negative"]
FORBIDDING, EXCUSING, TASKS = _CLASSES["forbidding"], _CLASSES["excusing"], _CLASSES["tasks"]
PAYING, TELLING = _CLASSES["paying"], _CLASSES["telling"]

REWRITES = {word: _words(line.split("=")[1]) for line in _lines("rewrites") for word in _words(line.split("=")[0])}
SYNONYMS = _groups(_lines("synonyms"))
OFFICES = _groups(_lines("offices"))
PARTIES = _groups(_lines("parties"))
OPPOSITES = _opposites()
KNOWN = frozenset().union(ROLES, EMPTY, LIGHT, NOT_NEGATIVE, REWRITES, SYNONYMS, OFFICES, PARTIES, OPPOSITES)
BEGINNINGS = frozenset(word[:length] for word in KNOWN for length in range(1, len(word)))
