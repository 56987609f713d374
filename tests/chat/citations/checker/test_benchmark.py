import pytest

from benchmarks.citing.cases import Case, Sentence, shared_cases
from benchmarks.citing.scoring import outcomes_of
from benchmarks.citing.train import fit
from benchmarks.corpus import DATA
from chat.citations.findings import Verdict
from chat.citations.pieces import Grounds
from chat.citations.verify import verify
from tests.chat.citations.checker.passages import STATUTE


@pytest.mark.parametrize(("sources", "right"), [({3}, True), ({1}, False)])
def test_a_blue_sentence_is_right_only_with_the_labelled_source(sources, right):
    answer = "养犬人可以委托他人办理年检。"
    sentence = Sentence(0, len(answer), Verdict.SUPPORTED, "verbatim", frozenset(sources))
    case = Case("own", Grounds("", tuple(STATUTE)), answer, (sentence,))
    [outcome] = outcomes_of(case, verify(answer, case.grounds).claims)
    assert (outcome.blue, outcome.right) == (True, right)


def test_training_never_lets_a_gap_count_for_a_claim():
    weights = fit([({"ending said": n % 2, "unknown nouns": n % 2}, bool(n % 2)) for n in range(20)])
    assert weights["ending said"] > 0
    assert weights["unknown nouns"] == 0


@pytest.mark.skipif(not DATA.exists(), reason="needs the evaluation data")
def test_most_seeded_conflicts_are_stopped():
    cases = [case for case in shared_cases() if case.set == "seeded"][::3]
    outcomes = [o for case in cases for o in outcomes_of(case, verify(case.answer, case.grounds).claims)]
    conflicts = [outcome for outcome in outcomes if outcome.sentence.label is Verdict.CONFLICT]
    assert sum(outcome.blue for outcome in conflicts) < 0.15 * len(conflicts)
