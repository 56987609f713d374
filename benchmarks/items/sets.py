"""The sets of questions about the shared catalogue. All are model-written and model-labelled."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpus import DATA, Row, read_cases

OWN = Path(__file__).with_name("cases")
CATALOGUE = DATA / "service_items.csv"
# The finder is developed without sight of the first two, so their errors are never printed.
UNREAD, SHARED_ODD, OPEN, SHARED_EVEN = "own unread", "shared odd", "own open", "shared even"
NAME_FORMS = ("{}", "{}怎么办理？", "请问{}需要什么材料")
EXPECTED = ("answer", "clarify", "not_found")


@dataclass(frozen=True)
class Case:
    name: str
    history: tuple[str, ...]
    question: str
    expect: str
    codes: frozenset[str]  # any of them is right
    fields: tuple[str, ...]


def case_set(name: str) -> list[Case]:
    if name in (SHARED_ODD, SHARED_EVEN):
        rows = read_cases("item_questions.jsonl")[name == SHARED_EVEN :: 2]
    else:
        paths = sorted(OWN.glob(f"{name.removeprefix('own ')}-*.jsonl"))
        rows = [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    return [_case(row) for row in rows if row["expect"] in EXPECTED]


def name_cases() -> list[Case]:
    """Each item asked for by its name. Only its own code is right, though others may have the name too."""
    with CATALOGUE.open(encoding="utf-8", newline="") as file:
        rows = [(row["实施编码"], row["事项名称"]) for row in csv.DictReader(file)]
    return [
        Case(code, (), NAME_FORMS[number % len(NAME_FORMS)].format(name), "answer", frozenset([code]), ())
        for number, (code, name) in enumerate(rows)
    ]


def _case(row: Row) -> Case:
    history, codes, fields = tuple(row["history"]), frozenset(row["items"]), tuple(row["fields"])
    return Case(row["id"], history, row["question"], row["expect"], codes, fields)
