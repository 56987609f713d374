"""The patterns of words.toml, and small readings of a message."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from chat.models.memory import Request
from knowledge.search.question.aspects import read_aspects
from knowledge.search.question.query import Query, read_query
from knowledge.text.spelling import normalize, squeeze


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(tomllib.loads(files(__package__).joinpath("words.toml").read_text(encoding="utf-8"))[name])


def plain(text: str) -> str:
    return squeeze(normalize(text))


def gist(text: str) -> str:
    """Without the words that a short reply is wrapped in: 那就第二个吧."""
    return pattern("around").sub("", plain(text))


def is_bare(request: Request) -> bool:
    """It asks neither for a field nor how to get the matter done."""
    return not request.fields and not pattern("errand").search(request.question)


def matter_of(question: str) -> Query:
    """Without the words that ask for fields."""
    return read_query(read_aspects(question).matter, {})


def unwrapped(text: str) -> list[str]:
    """The same from its ends alone, a word at a time and the longest first: 我是个人 may mean 个人."""
    words = plain(text)
    wrapping = {at for word in pattern("around").finditer(words) for at in range(*word.span())}
    kept = [at for at in range(len(words)) if at not in wrapping]
    if not kept:
        return []
    cores = (words[start:end] for start in range(kept[0] + 1) for end in range(kept[-1] + 1, len(words) + 1))
    return sorted(cores, key=len, reverse=True)
