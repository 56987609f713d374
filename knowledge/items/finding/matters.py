"""What the finder hands to chat."""

from dataclasses import dataclass
from enum import StrEnum

MENU, MAX_CANDIDATES = 5, 30
FAR_BEHIND = 0.02


class Certainty(StrEnum):
    SURE = "sure"
    SEVERAL = "several"
    VAGUE = "vague"  # wants to do something, but does not say what
    NONE = "none"


@dataclass(frozen=True)
class Candidate:
    """One matter. Its copies in several districts are one candidate."""

    name: str
    label: str  # tells like-named candidates apart, by their office
    item_ids: tuple[int, ...]  # of documents: the copy of the region or the nearest above, else all that could apply
    code: str
    score: float


@dataclass(frozen=True)
class Matter:
    certainty: Certainty
    candidates: list[Candidate]  # best first, also when nothing fits, for a model to choose from
    fields: tuple[str, ...]  # the clauses asked for; empty for a general question
    follows_up: bool = False  # it stays on the item last answered about
    elsewhere: Candidate | None = None  # the matter that is meant, if only neighbouring regions have it

    @property
    def menu(self) -> list[Candidate]:
        """The first five, without those that are far behind."""
        return [each for each in self.candidates[:MENU] if each.score >= FAR_BEHIND * self.candidates[0].score]
