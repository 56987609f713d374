"""What a conversation carries from one answer to the next. It is stored as JSON, so a new field needs a default."""

from dataclasses import dataclass
from enum import StrEnum

MOST_CITED = 30


@dataclass(frozen=True)
class Request:
    """A question, with as much as is settled about it."""

    question: str = ""
    item_ids: tuple[int, ...] = ()  # one matter's copies, in whichever regions
    fields: tuple[str, ...] = ()  # none for a card
    region_id: int | None = None


@dataclass(frozen=True)
class Option:
    label: str
    message: str  # sending this picks it
    code: str | None = None
    request: Request = Request()


class Asking(StrEnum):
    MATTER = "matter"  # which of several that fit
    ANYTHING = "anything"  # the citizen has not said what they want to do
    REGION = "region"


@dataclass(frozen=True)
class Menu:
    asking: Asking
    request: Request  # what waits for the reply
    options: tuple[Option, ...] = ()
    about: str = ""  # the item whose region is asked for
    is_open: bool = True  # false once picked from, when a number can still correct the pick


@dataclass(frozen=True)
class Memory:
    matter: Request = Request()  # the last one answered
    shown: tuple[str, ...] = ()  # its fields that have been given whole
    cited: tuple[int, ...] = ()  # articles, the latest first
    menu: Menu | None = None
    asked_region: bool = False  # about this matter
    said_region_id: int | None = None  # named by the citizen
    given_region_id: int | None = None  # by the picker, the widget or the caller
    unlisted_district: str = ""  # the name that was said, if the tree lacks it
