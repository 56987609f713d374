import asyncio
import json

import pytest

from chat.citations.findings import Finding, Reason, Verdict
from chat.citations.judging import Judge
from chat.citations.verify import verify, verify_with_judge
from tests.chat.citations.support import ADVICE, DEADLINE, GROUNDS, RESIDENCE, WRONG_DEADLINE, blue, text

LOOSE = "得先在这儿住够日子才行"
UNSURE = Finding(Verdict.UNSUPPORTED, Reason.NO_BASIS)


def ruling(verdict, quote=RESIDENCE, source=1):
    return json.dumps({"verdict": verdict, "evidence": [{"source": source, "quote": quote}], "reason": "理由"})


def saying(reply):
    async def ask(system, user):
        return reply

    return ask


def judged(answer, ask):
    return asyncio.run(verify_with_judge(answer, GROUNDS, ask))


def review(claim, local, reply):
    return asyncio.run(Judge(GROUNDS, saying(reply)).review(claim, "", local))


@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```", '<think>{{"verdict": "conflict"}}</think>结论：{}'])
def test_the_judge_confirms_with_a_quote_that_is_in_the_passage(wrapping):
    result = judged(f"{LOOSE}。", saying(wrapping.format(ruling("supported"))))
    assert text(result.pieces) == f"{LOOSE}{blue('第四条')}。"
    [evidence] = result.claims[0].finding.evidence
    assert GROUNDS.passages[0].text[evidence.start : evidence.end] == RESIDENCE
    assert not result.pieces[0].verbatim


@pytest.mark.parametrize(
    "reply",
    [
        None,
        "supported",
        '{"verdict": "supported"}',
        '{"verdict": ["supported"], "evidence": 3}',
        '{"a":' * 3000,
        ruling("supported", quote="住够日子就可以申领"),
        ruling("supported", quote="居住"),
        ruling("supported", source=3),
        ruling("supported", source=99),
        ruling("conflict", quote="并没有这句话"),
    ],
)
def test_the_local_verdict_stands_without_verified_evidence(reply):
    assert review(LOOSE, UNSURE, reply) == UNSURE


def test_the_judge_cannot_overrule_a_number():
    answer = f"{WRONG_DEADLINE}。"
    assert judged(answer, saying(ruling("supported", DEADLINE, 3))) == verify(answer, GROUNDS)


@pytest.mark.parametrize(("period", "verdict"), [("15天", Verdict.SUPPORTED), ("15个工作日", Verdict.CONFLICT)])
def test_nor_can_it_pass_a_number_that_lay_behind_another_fault(period, verdict):
    local = Finding(Verdict.CONFLICT, Reason.ACTOR)
    assert review(f"警方会在{period}内发证", local, ruling("supported", DEADLINE, 3)).verdict is verdict


def test_a_conflict_that_the_judge_finds_gives_way_to_the_source():
    assert text(judged(f"{LOOSE}。", saying(ruling("conflict"))).pieces) == f"{RESIDENCE}{blue('第四条')}。"


def test_a_rewording_that_the_judge_doubts_keeps_its_evidence_for_quoting():
    evidence = verify(RESIDENCE, GROUNDS).claims[0].finding.evidence
    finding = review(LOOSE, Finding(Verdict.SUPPORTED, Reason.REWORDING, evidence), '{"verdict": "unsupported"}')
    assert finding == Finding(Verdict.UNSUPPORTED, Reason.JUDGE, evidence)


def test_claims_are_judged_a_few_at_once_and_released_in_order():
    claims = [f"建议您带上{thing}。" for thing in ("雨伞", "帽子", "水杯", "围巾", "手套", "口罩")]
    asked, busy, most_busy = [], set(), []

    async def ask(system, user):
        claim = json.loads(user)["claim"]
        asked.append(claim)
        busy.add(claim)
        most_busy.append(len(busy))
        for _ in range(200 - 30 * claims.index(claim)):
            await asyncio.sleep(0)
        busy.remove(claim)
        return '{"verdict": "unsupported"}'

    result = judged(f"您好！{RESIDENCE}。{''.join(claims)}", ask)
    assert [piece.text + piece.tail for piece in result.pieces[2:]] == asked == claims
    assert max(most_busy) == 4


def test_a_judge_that_keeps_failing_is_not_waited_for():
    asked = []

    async def ask(system, user):
        asked.append(user)

    assert len(judged(f"{ADVICE}。" * 30, ask).claims) == 30
    assert 0 < len(asked) < 10
