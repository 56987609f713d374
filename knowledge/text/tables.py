"""The lists in `data/`."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("data", f"{name}.toml").read_text(encoding="utf-8"))


def cue(name: str) -> re.Pattern[str]:
    return re.compile(table("cues")[name].replace("\n", ""))
