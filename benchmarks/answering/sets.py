"""The sets of cases. Ours are model-written and model-labelled, and name statutes by their ids in the corpus."""

import json
from dataclasses import dataclass
from pathlib import Path

from benchmarks.corpus import DATA, Row, statutes
from chat.citations.findings import Passage
from chat.citations.pieces import Grounds

OWN = Path(__file__).with_name("cases")
# The checker is developed without sight of the unread cases, so their errors are never printed.
UNREAD = "unread"


@dataclass(frozen=True)
class Case:
    name: str
    grounds: Grounds
    correct: Row  # text, must, must_not, sentences
    slip: Row  # text, slip, wrong, wrong_pattern


def case_sets() -> dict[str, list[Case]]:
    """Without the evaluation data, only the cases that carry their own passages."""
    files = {name: sorted(OWN.glob(f"{name}-*.jsonl")) for name in (UNREAD, "open", "rules")}
    files["shared"] = list(DATA.glob("answers.jsonl"))
    rows = {
        name: [json.loads(line) for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
        for name, paths in files.items()
        if paths
    }
    return {name: [_case(row) for row in part if _has_passages(row)] for name, part in rows.items()}


def _has_passages(row: Row) -> bool:
    return DATA.exists() or not any("id" in passage for passage in row["passages"])


def _case(row: Row) -> Case:
    given = (statutes()[passage["id"]] if "id" in passage else passage for passage in row["passages"])
    passages = tuple(Passage(each["document"], each["clause"], each["text"]) for each in given)
    return Case(row["id"], Grounds(row["question"], passages), *row["replies"])
