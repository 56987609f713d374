"""The word lists and patterns in `data/`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_DATA = Path(__file__).parent / "data"


@cache
def data_lines(name: str) -> tuple[str, ...]:
    lines = (_DATA / name).read_text(encoding="utf-8").splitlines()
    return tuple(line for line in lines if line.strip() and not line.startswith("#"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word for line in data_lines(name) for word in line.split())


class Patterns:
    """A file of patterns, in which {name} stands for an entry of its [parts]."""

    def __init__(self, name: str) -> None:
        self.table: dict[str, Any] = tomllib.loads((_DATA / name).read_text(encoding="utf-8"))

    def compile(self, source: str) -> re.Pattern[str]:
        return re.compile(re.sub(r"\{([a-z]+)\}", lambda part: f"(?:{self.table['parts'][part[1]]})", source))

    def section(self, name: str) -> dict[str, re.Pattern[str]]:
        return {key: self.compile(source) for key, source in self.table[name].items()}
