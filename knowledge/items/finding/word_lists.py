"""The word lists in `data/`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from knowledge.search.word_lists import word_list

DATA = Path(__file__).with_name("data")


def lines_of(pattern: str) -> list[str]:
    lines = (line for path in sorted(DATA.glob(pattern)) for line in path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line.strip() and not line.startswith("#")]


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def wording(kind: str) -> frozenset[str]:
    return frozenset(table("wording")[kind].split())


@cache
def pattern(kind: str) -> re.Pattern[str]:
    return re.compile(table("wording")["patterns"][kind])


@cache
def subjects() -> frozenset[str]:
    return word_list("subjects.txt") | {word for line in lines_of("subjects.txt") for word in line.split()}


@cache
def kinds() -> list[list[list[str]]]:
    """For each thing that has kinds, the words of each kind."""
    return [[kind.split("/") for kind in line.split()] for line in table("wording")["kinds"]]
