"""One spelling for everything that is compared, and the word lists."""

import re
import unicodedata
from functools import cache
from pathlib import Path

import opencc

_SIMPLIFIED = opencc.OpenCC("t2s")
_INVISIBLE = re.compile(r"[\x00-\x08\u200b-\u200f\ufeff\ud800-\udfff]")
RUN = re.compile(r"[\u3400-\u9fff\U00020000-\U000323af]+|[a-z0-9]+")


def simplified(text: str) -> str:
    return str(_SIMPLIFIED.convert(_INVISIBLE.sub("", text)))


def normalize(text: str) -> str:
    return simplified(unicodedata.normalize("NFKC", text)).lower()


@cache
def data_lines(name: str) -> tuple[str, ...]:
    lines = (Path(__file__).parent / "data" / name).read_text(encoding="utf-8").splitlines()
    return tuple(line for line in lines if line.strip() and not line.startswith("#"))


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(word for line in data_lines(name) for word in line.split())
