"""Labelled answers: the shared sets, split by law, and our own."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks.answering.sets import UNREAD, case_sets
from benchmarks.corpus import read_cases, statutes
from chat.citations.findings import Passage, Verdict
from chat.citations.pieces import Grounds

_CONFLICTS = ("number", "negation", "modal", "agency", "condition", "reference")
_SLIPS_OF_INFERENCE = ("wrong_conclusion", "wrong_arithmetic", "accepted_false_premise")
_UNSUPPORTED = ("invented", "addon", "advice", "unfounded")


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    label: Verdict
    kind: str
    sources: frozenset[int]  # from 1, as evidence counts them


@dataclass(frozen=True)
class Case:
    set: str
    grounds: Grounds
    answer: str
    sentences: tuple[Sentence, ...]

    @property
    def law(self) -> str:
        return Counter(passage.document for passage in self.grounds.passages).most_common(1)[0][0]

    @property
    def held_out(self) -> bool:
        """About a third of the laws. Nothing is trained on them, and their errors are never printed."""
        return self.set in ("seeded", "natural") and zlib.crc32(self.law.encode()) % 3 == 1


def passages(ids: Iterable[int]) -> tuple[Passage, ...]:
    return tuple(Passage(row["document"], row["clause"], row["text"]) for row in map(statutes().__getitem__, ids))


def shared_cases() -> list[Case]:
    return [
        Case(
            row["set"],
            Grounds(row["question"], passages(row["passages"])),
            row["answer"],
            tuple(
                Sentence(s["start"], s["end"], Verdict(s["label"]), s["kind"], frozenset(n + 1 for n in s["sources"]))
                for s in row["sentences"]
            ),
        )
        for row in read_cases("citations.jsonl")
    ]


def own_cases() -> list[Case]:
    blocks = Path(__file__).with_name("own.txt").read_text(encoding="utf-8").split("\n? ")
    return [_own_case(*block.strip().splitlines()) for block in blocks[1:]]


def whole_answer_cases() -> list[Case]:
    """The rules of the whole-answer cases that may be read, and the slips in them."""
    cases = []
    for case in (case for name, part in case_sets().items() if name != UNREAD for case in part):
        correct, slip = case.correct, case.slip
        rules = [sentence for sentence in correct["sentences"] if sentence["kind"] == "rule"]
        sentences = (_located(correct["text"], s["text"], Verdict.SUPPORTED, "rule", s["sources"]) for s in rules)
        cases.append(Case("answers", case.grounds, correct["text"], tuple(sentences)))
        if slip["slip"] not in _SLIPS_OF_INFERENCE:
            wrong = _located(slip["text"], slip["wrong"], Verdict.CONFLICT, slip["slip"], [])
            cases.append(Case("answers", case.grounds, slip["text"], (wrong,)))
    return cases


def _located(answer: str, text: str, label: Verdict, kind: str, sources: list[int]) -> Sentence:
    start = answer.index(text)
    return Sentence(start, start + len(text), label, kind, frozenset(source + 1 for source in sources))


def _own_case(question: str, *lines: str) -> Case:
    given: list[Passage] = []
    answer, sentences = "", []
    for line in lines:
        kind, rest = line.split(" ", 1)
        if kind == "@":
            given += passages(map(int, rest.split()))
        elif kind == ">":
            given.append(Passage(*rest.replace("\\n", "\n").split(" | ")))
        else:
            positions, text = rest.split(" ", 1)
            sources = frozenset(int(position) + 1 for position in positions.split(",") if position != "-")
            sentences.append(Sentence(len(answer), len(answer) + len(text), label_of(kind), kind, sources))
            answer += text + "\n"
    return Case("own", Grounds(question, tuple(given)), answer, tuple(sentences))


def label_of(kind: str) -> Verdict:
    return (
        Verdict.CONFLICT if kind in _CONFLICTS else Verdict.UNSUPPORTED if kind in _UNSUPPORTED else Verdict.SUPPORTED
    )
