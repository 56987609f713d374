"""Where and when an entry of a FAQ sheet applies."""

import calendar
import re
from datetime import date, timedelta

from knowledge.items.fields import is_gap
from knowledge.items.place_names import paths_of
from knowledge.outline.dates import parse_date
from knowledge.outline.structure import Scope
from knowledge.outline.words import any_of

_OPEN_ENDED = re.compile(rf"{any_of('open_dates')}|(?:2[2-9]|[3-9][0-9])[0-9]{{2}}[年./-].*")
_MONTH = re.compile(r"((?:19|20)[0-9]{2})[年./-](1[0-2]|0?[1-9])月?")
_YEAR_LAST = re.compile(r"([0-9]{1,2})[./-]([0-9]{1,2})[./-]([0-9]{4})\b.*")
_EXCEL_EPOCH = date(1899, 12, 30)


def scope_of(region: str, start: str, end: str) -> Scope:
    """Raises ValueError, with the cause in Chinese, for what can't be read or could be read in two ways."""
    scope = Scope(tuple("/".join(path) for path in paths_of(region)), _day(start, False), _day(end, True))
    if scope.effective_on and scope.expires_on and scope.expires_on < scope.effective_on:
        raise ValueError("失效时间早于生效时间")
    return scope


def _day(text: str, is_end: bool) -> date | None:
    if is_gap("", text) or _OPEN_ENDED.fullmatch(text):
        return None
    if month := _MONTH.fullmatch(text):
        year, number = int(month[1]), int(month[2])
        return date(year, number, calendar.monthrange(year, number)[1] if is_end else 1)
    if re.fullmatch(r"[3-7][0-9]{4}(?:\.[0-9]+)?", text):  # a date in a cell that lost its format
        return _EXCEL_EPOCH + timedelta(int(text[:5]))
    spelt = re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", text)
    if parts := _YEAR_LAST.fullmatch(text):
        low, high = sorted(map(int, parts.groups()[:2]))
        spelt = f"{parts[3]}-{low}-{high}" if high > 12 or low == high else ""
    # A time of day may follow with no space between.
    if day := parse_date(re.sub("(?<=日)(?=[0-9])", " ", spelt)):
        return day
    raise ValueError(f"看不懂日期“{text[:20]}”，请写成 2024-01-31 的样子")
