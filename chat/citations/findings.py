"""What the checker is given, and what it says about one claim."""

from dataclasses import dataclass
from enum import StrEnum


@dataclass(frozen=True)
class Passage:
    document: str
    clause: str
    text: str
    url: str = ""


@dataclass(frozen=True, order=True)
class Evidence:
    """Words of a passage: `passages[source - 1].text[start:end]`."""

    source: int
    start: int
    end: int


class Verdict(StrEnum):
    SUPPORTED = "supported"
    CONFLICT = "conflict"
    UNSUPPORTED = "unsupported"


class Reason(StrEnum):
    # Supported.
    QUOTATION = "quotation"
    REWORDING = "rewording"
    # In conflict.
    NUMBER = "number"
    NEGATION = "negation"
    MODALITY = "modality"
    BOUND = "bound"
    ACTOR = "actor"
    CONDITION = "condition"
    REFERENCE = "reference"
    # Unsupported.
    UNCONFIRMED = "unconfirmed"  # rewords or extends a source clause, so that clause is shown in its place
    INVENTED_FIGURE = "invented_figure"  # a fee, deadline or phone number that no passage has: never shown
    NO_BASIS = "no_basis"  # the model's own words, shown in orange
    # Any verdict.
    JUDGE = "judge"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: Reason
    # The words that support the claim, that it conflicts with, or that it rewords without confirmation.
    evidence: tuple[Evidence, ...] = ()
    # For staff, in Chinese, such as "回答说15个工作日，原文是十五日".
    detail: str = ""
    # For a supported claim: words of other documents that settle the same point differently.
    disagreeing: tuple[Evidence, ...] = ()
