"""What the model's own markers mean. They are hints: the server decides the badge."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from chat.citations.findings import Finding, Reason, Verdict
from chat.citations.pieces import Grounds, Marker, Recommendation
from chat.citations.reply.known_sources import KnownSources
from knowledge.text.clause_numbers import clauses_named

_NUMBERED = re.compile(r"(?:来源|source|\^)?[ :：]*\d{1,3}(?:[ ,，、和]+(?:来源)? ?\d{1,3})*", re.IGNORECASE)


@dataclass(frozen=True)
class Marks:
    cited: tuple[frozenset[int], ...] = ()  # for each citation, the passages it can mean: none if it is invented
    advice: bool = False
    apps: tuple[Recommendation, ...] = ()

    @property
    def hints(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys(number for numbers in self.cited for number in sorted(numbers)))

    def grade(self, finding: Finding) -> Marker:
        if not self.cited and not self.advice:
            return Marker.MISSING
        if finding.is_inference:  # it may be marked as the model's own, or with the rule that it rests on
            is_right = finding.stands and all(
                numbers & {words.source for words in finding.evidence} for numbers in self.cited
            )
        elif finding.verdict is Verdict.SUPPORTED:
            sources = {evidence.source for evidence in finding.evidence}
            is_right = not self.advice and all(numbers & sources for numbers in self.cited)
        else:
            is_right = not self.cited and finding.reason is Reason.NO_BASIS
        return Marker.RIGHT if is_right else Marker.WRONG


def _fields(marker: str) -> list[str]:
    content = marker[1:-1] if marker[0] in "(（" else marker.strip("[]【】［］ ")
    return [field.strip() for field in re.split("[:：]", content)]


def names_app(marker: str) -> bool:
    return _fields(marker)[0] == "推荐应用"


def find_app(marker: str, grounds: Grounds) -> Recommendation | None:
    fields = [field.strip("《》").casefold() for field in _fields(marker)[1:]]
    by_slug = (app for app in grounds.recommendations if app.slug.casefold() in fields)
    by_name = (app for app in grounds.recommendations if app.name.casefold() in fields)
    return next(by_slug, None) or next(by_name, None)


def read_marks(markers: Iterable[str], grounds: Grounds, known: KnownSources) -> Marks:
    cited: list[frozenset[int]] = []
    apps: list[Recommendation] = []
    advice = False
    for marker in dict.fromkeys(markers):
        kind, *fields = _fields(marker)
        if names_app(marker):
            apps += filter(None, [find_app(marker, grounds)])
        elif kind.replace(" ", "").upper() == "AI建议":
            advice = True
        elif numbered := _NUMBERED.fullmatch(":".join(fields if kind == "知识库" else [kind, *fields])):
            given = frozenset(range(1, len(grounds.passages) + 1))
            cited += [given & {int(number)} for number in re.findall(r"\d+", numbered[0])]
        else:
            cited.append(_find_passages(fields or [kind], known))
    return Marks(tuple(cited), advice, tuple(dict.fromkeys(apps)))


def _find_passages(fields: list[str], known: KnownSources) -> frozenset[int]:
    """A title may hold colons of its own, and the colon before the clause may be missing."""
    if len(fields) == 1 and clauses_named(fields[0]):
        title, number_sign, clause = fields[0].rpartition("第")
        return known.find(fields[0]) or known.find(title, number_sign + clause)
    readings = (known.find("".join(fields[:cut]), "".join(fields[cut:])) for cut in range(1, len(fields) + 1))
    return next(filter(None, readings), frozenset())
