"""What a search returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from knowledge.models import Article, Region
from knowledge.search.question.query import Query


@dataclass(frozen=True)
class Hit:
    article: Article
    score: float
    reasons: dict[str, float] = field(default_factory=dict)  # the parts of the score, by their Chinese names
    text: str = ""  # the rows of a table that were asked for, to stand in for the article's text


@dataclass(frozen=True)
class Retrieval:
    hits: list[Hit]
    missing: str = ""  # says so when a named law lacks the named article
    follows_up: bool = False
    is_courtesy: bool = False  # only a greeting or thanks
    further: list[Hit] = field(default_factory=list)  # too far behind to quote, but a model may find the answer there
    choices: list[str] = field(default_factory=list)  # in place of hits: the question in full, for each likely matter
    note: str = ""  # for the citizen: how many of a table's rows matched, or were left out
    relevance: float = 0.0  # from 0 to 1; below the threshold there are no hits
    regions: list[Region] = field(default_factory=list)  # in place of hits: the answer differs between these
    general: list[Hit] = field(default_factory=list)  # with `regions`: the answer for someone in none of them


@dataclass(frozen=True)
class Explanation:
    """A retrieval, with what staff need to see why it came out so."""

    retrieval: Retrieval
    query: Query
    candidates: Sequence[Hit] = ()
