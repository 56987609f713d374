"""How far a blue badge can be trusted, measured through verify() as POST /api/v1/verify is."""

import argparse
import asyncio
import gc
import os
import time
from collections.abc import Callable, Sequence

import django
from django.conf import settings

from benchmarks.citing import baselines
from benchmarks.citing.cases import Case, own_cases, shared_cases
from benchmarks.citing.mutations import mutated_cases
from benchmarks.citing.scoring import Outcome, outcomes_of, print_errors, print_kinds, print_summary
from benchmarks.corpus import statutes
from chat.citations.checker import Checker
from chat.citations.findings import Passage
from chat.citations.pieces import Claim, Grounds
from chat.citations.verify import verify, verify_with_judge

SHARED_SETS = ("seeded", "natural")


def locally(case: Case) -> list[Claim]:
    return verify(case.answer, case.grounds).claims


async def with_judge(cases: Sequence[Case]) -> list[Outcome]:
    from chat.answering.judge import ask_judge

    outcomes, failed = [], 0
    for case in cases:
        verified = await verify_with_judge(case.answer, case.grounds, ask_judge)
        outcomes += outcomes_of(case, verified.claims)
        failed += bool(verified.judge_failures)
    print(f"\nThe judge failed on {failed} of {len(cases)} answers. There the local verdicts stand.")
    return outcomes


def run(method: Callable[[Case], list[Claim]], cases: Sequence[Case]) -> list[Outcome]:
    return [outcome for case in cases for outcome in outcomes_of(case, method(case))]


def by_set(name: str, outcomes: list[Outcome]) -> dict[str, list[Outcome]]:
    return {f"{name}, {part}": [o for o in outcomes if o.case.set == part] for part in SHARED_SETS}


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - started)


def print_growth(cases: Sequence[Case]) -> None:
    """Answers of growing length on the same passages. No sentence is repeated, so none is remembered."""
    sentences = [case.answer[s.start : s.end] for case in cases if case.set == "seeded" for s in case.sentences]
    for count in (50, 100, 200, 400):
        answer = "\n".join(sentences[index * len(sentences) // count] for index in range(count))
        spent = milliseconds(verify, answer, cases[0].grounds)
        print(f"An answer of {count} sentences, {len(answer)} characters: {spent:.0f} ms, {spent / count:.2f} each")


def print_limits() -> None:
    corpus = "\n".join(row["text"] for row in statutes().values())
    checker = Checker([Passage(f"文件{n}", "", corpus[n * 20_000 : (n + 1) * 20_000]) for n in range(50)])
    claim = "申请人应当在十五日内向登记机关提交材料。"
    for name, text in (("first claim", claim), ("next claim", claim[3:]), ("20,000-character claim", corpus[:20_000])):
        print(f"50 passages of 20,000 characters, {name}: {milliseconds(checker.check, text):.0f} ms")
    for stated, listed in ((35, 750), (70, 1_500), (140, 3_000)):
        answer, source = ("收费为" + "、".join(f"{fee + 1}元" for fee in range(count)) for count in (stated, listed))
        spent = milliseconds(verify, answer, Grounds("", (Passage("收费表", "", source),)))
        print(f"A sentence of {stated} fees against a passage of {listed}: {spent:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", action="store_true", help="list the errors, except those on held-out laws")
    parser.add_argument("--ragflow", action="store_true", help="add RAGFlow's rule, which needs the embedder")
    parser.add_argument("--judge", action="store_true", help="also measure with the judge of your own settings")
    parser.add_argument("--mutations", type=int, default=100, help="mutated sentences of each kind")
    arguments = parser.parse_args()
    if arguments.ragflow or arguments.judge:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "govqa.settings")
        django.setup()
    if arguments.judge and not settings.JUDGE_MODEL:
        parser.error("--judge needs GOVQA_CHAT_MODEL or GOVQA_JUDGE_MODEL")

    cases, own_answers = shared_cases(), own_cases()
    # Neither loading the dictionary nor sweeping the statute corpus is a cost of a sentence.
    locally(own_answers[0])
    gc.freeze()
    started = time.process_time()
    shared = run(locally, cases)
    print(f"CPU per labelled sentence: {1000 * (time.process_time() - started) / len(shared):.2f} ms")
    print_growth(cases)
    print_limits()
    own, mutated = run(locally, own_answers), run(locally, mutated_cases(arguments.mutations))
    groups = by_set("Checker", shared) | by_set("Checker, held-out laws", [o for o in shared if o.case.held_out])
    groups |= {"Checker, own cases": own, "Checker, mutated statutes": mutated}
    groups |= by_set("Best passage everywhere", run(baselines.best_passage_everywhere, cases))
    for threshold in (0.63, 0.40) if arguments.ragflow else ():
        groups |= by_set(f"RAGFlow's rule at {threshold:.2f}", run(baselines.similarity_rule(threshold), cases))
    if arguments.judge:
        groups |= by_set("With the judge", asyncio.run(with_judge(cases)))
    print_summary(groups)
    print_kinds([*shared, *own, *mutated])
    if arguments.errors:
        print_errors([*shared, *own, *mutated])


if __name__ == "__main__":
    main()
