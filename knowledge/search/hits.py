"""What a search returns."""

from dataclasses import dataclass, field

from knowledge.models import Article


@dataclass(frozen=True)
class Hit:
    article: Article
    score: float
    reasons: dict[str, float] = field(default_factory=dict)  # the parts of the score, by their Chinese names


@dataclass(frozen=True)
class Retrieval:
    hits: list[Hit]
    missing: str = ""  # says so when a named law lacks the named article
    follows_up: bool = False
    is_courtesy: bool = False  # only a greeting or thanks
    further: list[Hit] = field(default_factory=list)  # too far behind to quote, but a model may find the answer there
