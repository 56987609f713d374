"""A message that gives an item's whole name, as one copied from a notice does."""

import re
from dataclasses import dataclass

from knowledge.items.finding.ranking.ranker import Ranker
from knowledge.items.finding.reading.message import SLIGHT, Reading

# Around a name this long, other words are the asker's circumstances. A shorter one may be part of another matter.
UNMISTAKABLE = 10
LONGEST = 600


@dataclass(frozen=True)
class Named:
    row: int
    rest: Reading  # the name may hold asking words of its own: 车管所地址查询


def named_in(normalized: str, ranker: Ranker) -> Named | None:
    text = normalized[-LONGEST:]
    letters = list(re.finditer(r"[^\W_]", text))
    squeezed = "".join(letter[0] for letter in letters).casefold()
    if not (name := max(ranker.index.names_in(squeezed), key=len, default="")):
        return None
    start = min(squeezed.rfind(name), len(letters) - len(name))
    rest = ranker.read(f"{text[: letters[start].start()]} {text[letters[start + len(name) - 1].end() :]}")
    row = ranker.index.by_name[name]
    if rest.subjects or not set(rest.facets) <= ranker.index.families.facets_of(row):
        return None
    telling = [mention for mention in rest.mentions if mention.weight > SLIGHT]
    if telling and (len(name) < UNMISTAKABLE or ranker.index.accounting_for(telling)[ranker.index.kin_of(row)].any()):
        return None
    return Named(row, rest)
