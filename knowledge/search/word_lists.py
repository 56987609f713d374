"""The word lists in `data/`."""

from functools import cache
from pathlib import Path


@cache
def data_lines(name: str) -> tuple[str, ...]:
    lines = (Path(__file__).parent / "data" / name).read_text(encoding="utf-8").splitlines()
    return tuple(line for line in lines if line.strip() and not line.startswith("#"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word for line in data_lines(name) for word in line.split())
