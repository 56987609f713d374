"""The word lists of words.toml."""

import tomllib
from importlib.resources import files
from typing import Any

WORDS: dict[str, Any] = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))


def any_of(name: str) -> str:
    return f"(?:{'|'.join(WORDS[name])})"
