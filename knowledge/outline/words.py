"""The word lists of words.toml, as patterns."""

import re
import tomllib
from importlib.resources import files

_LISTS: dict[str, list[str]] = tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))
# A bracket that opens a group, as opposed to one inside a character class.
_GROUP = re.compile(r"(\[[^\]]*\])|\((?!\?)")


def any_of(*lists: str) -> str:
    """A pattern with no capturing groups, so that it can stand inside any other."""
    pattern = "(" + "|".join(word for name in lists for word in _LISTS[name]) + ")"
    return _GROUP.sub(lambda match: match[1] or "(?:", pattern)
