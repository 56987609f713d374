"""What a reply counts towards."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from benchmarks.items.sets import Case

MENU = 5
FIGURES = ("misled", "reached", "direct", "clarify", "not_found")


@dataclass(frozen=True)
class Reply:
    outcome: str
    cited: Sequence[tuple[str | None, str]]  # each source's code and clause
    offered: Sequence[str | None]  # each option's code
    shown: str = ""  # for a list of errors


def marks(case: Case, reply: Reply) -> dict[str, bool]:
    leads_right = bool(reply.cited) and reply.cited[0][0] in case.codes
    in_menu = any(code in case.codes for code in reply.offered[:MENU])
    found = {"misled": bool(reply.cited) and not leads_right}
    if case.expect == "answer":
        clauses = [clause for code, clause in reply.cited if code in case.codes]
        found["direct"] = leads_right and all(any(field in clause for clause in clauses) for field in case.fields)
        found["reached"] = found["direct"] or in_menu
    elif case.expect == "clarify":
        found["clarify"] = reply.outcome == "clarify" and (in_menu or not case.codes)
    else:
        found["not_found"] = reply.outcome == "not_found"
    return found


def is_error(case: Case, reply: Reply) -> bool:
    """A menu that holds the right item is none."""
    return any(value == (name == "misled") for name, value in marks(case, reply).items() if name != "direct")


def share(figure: str, results: Iterable[tuple[Case, Reply]], places: int = 2) -> str:
    values = [found[figure] for found in (marks(*result) for result in results) if figure in found]
    return f"{sum(values) / len(values):.{places}f} of {len(values)}" if values else "-"


def print_figures(columns: Mapping[str, Sequence[tuple[Case, Reply]]]) -> None:
    print(f"{'':10}", *(f"{name:>14}" for name in columns))
    for figure in FIGURES:
        print(f"{figure:10}", *(f"{share(figure, results):>14}" for results in columns.values()))
