"""Dates as documents spell them, and the days on which a document says that it starts and ends."""

import calendar
import re
from datetime import date, timedelta

from knowledge.text.numerals import NUMERAL, to_number

_YEAR = "[12一二][0-9〇○◯ΟОOo零一二三四五六七八九]{3}"
_SMALL = "[0-9]{1,2}|[一二三四五六七八九十廿卅]{1,3}"
DATE = rf"(?<![0-9]){_YEAR} ?[年./．-] ?(?:{_SMALL}|元) ?[月./．-] ?(?:{_SMALL})(?![0-9])(?: ?[日号])?"
_DATE = re.compile(DATE)
_PARTS = re.compile("[ 年月日号./．-]+")
_SELF = (
    "本(?:实施|暂行|试行|管理|补充|指导|若干)?"
    "(?:法典?|条例|办法|规[定则程范划]|细则|通[知告]|公告|意见|决定|"
    "方案|措施|政策|指[南引]|解释|文件?|标准|制度|章程|安排|准则|修正案|批复)"
)
_ITSELF = rf"(?:{_SELF}|本?《[^《》]{{1,60}}》|(?:上述|以上)(?:政策|规定|标准|措施))"
_RELEASE = "(?:公布|发布|印发|颁布|下发|发文|通过|签发)(?:之日|日)?"
_START = re.compile(
    rf"(?:(?P<own>{_ITSELF})|现予[公发]布|^(?=[自从].{{0,24}}[行施效][。；，]))[，,]?(?:[^。；，]{{0,30}}，)?"
    rf"[自从于] ?(?:(?P<day>{DATE})|{_RELEASE})[起始]?"
    rf"(?:[后满]?(?P<delay>{NUMERAL})(?P<unit>日|天|个月)[后起]{{0,2}})?(?:开始|正式)?(?:施行|实施|执行|试行|生效|实行)"
)
_SPAN = re.compile(
    rf"{_ITSELF}[^。；，]{{0,8}}?[自从](?P<first>{DATE})起?(?:施行|实施|执行)?[，,]?[至到](?P<last>{DATE})"
)
_TERM = "(?:有效期[限间]?|试行期?限?|暂行|[执施]行期限?)[为是：:]?(?:暂定为?)?"
_UNTIL = (
    rf"(?:(?:[自从][^。；，]{{2,20}}?)?(?:截止|截)?[至到](?P<day>{DATE})"
    rf"|(?P<count>{NUMERAL})(?![0-9])(?<![0-9]{{4}})(?P<unit>年|个月))"
)
_OWN_TERM = re.compile(rf"{_SELF}的?{_TERM}{_UNTIL}")
_TERM_AFTER_START = re.compile(rf"[，,。；（(]?(?:{_TERM}|(?=[至到])){_UNTIL}")


def parse_date(text: str) -> date | None:
    """The first date in the text."""
    return next((day for day, _ in dates_in(text)), None)


def dates_in(text: str) -> list[tuple[date, int]]:
    """Each real date, with the offset at which it ends."""
    found = []
    for match in _DATE.finditer(text):
        year, month, day = (to_number(part.replace("元", "一")) for part in _PARTS.split(match[0])[:3])
        if 1900 < year < 2200 and 1 <= month <= 12 and 1 <= day <= calendar.monthrange(year, month)[1]:
            found.append((date(year, month, day), match.end()))
    return found


def is_date(text: str) -> bool:
    return bool(_DATE.fullmatch(text))


def stated_starts(lines: list[str], issued_on: date | None) -> list[tuple[bool, date]]:
    """The day of each 自…起施行, and whether it is said of this document by name (本办法)."""
    starts = []
    for match in (match for line in lines for match in _START.finditer(line)):
        if day := parse_date(match["day"]) if match["day"] else issued_on:
            delay = min(to_number(match["delay"] or ""), 999)
            day = _months_later(day, delay) if match["unit"] == "个月" else day + timedelta(days=delay)
            starts.append(((match["own"] or "").startswith("本"), day))
    return starts


def stated_start(lines: list[str], issued_on: date | None) -> date | None:
    """A clause about this document outranks one about a document that it names."""
    if starts := stated_starts(lines, issued_on):
        return max(reversed(starts), key=lambda start: start[0])[1]
    return next((parse_date(span["first"]) for line in lines if (span := _SPAN.search(line))), None)


def stated_end(lines: list[str], start: date | None) -> date | None:
    """The last day in force. 有效期 counts only where it is the document's own, not a certificate's."""
    for line in reversed(lines):
        if span := _SPAN.search(line):
            return parse_date(span["last"])
        opening = _START.search(line)
        match = (opening and _TERM_AFTER_START.match(line, opening.end())) or _OWN_TERM.search(line)
        if match and match["day"]:
            return parse_date(match["day"])
        if match:
            months = to_number(match["count"]) * (12 if match["unit"] == "年" else 1)
            return _months_later(start, months) - timedelta(days=1) if start and 0 < months <= 600 else None
    return None


def _months_later(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1) + timedelta(days=min(day.day - 1, calendar.monthrange(year, month + 1)[1]))
