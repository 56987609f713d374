import asyncio
import json

import pytest

from chat.citations.findings import CutOff, Finding, Passage, Reason, Verdict
from chat.citations.judge.rulings import read_rulings, weigh
from chat.citations.pieces import Grounds
from chat.citations.verify import verify, verify_with_judge
from tests.chat.citations.support import (
    ADVICE,
    DEADLINE,
    GROUNDS,
    NOTE,
    ORANGE,
    RESIDENCE,
    WRONG_DEADLINE,
    blue,
    stream,
    text,
)

LOOSE = "先在这儿住够日子就行"
REWORDED = "公安机关会在受理之日起15天内发放居住证"
FREELANCER = Grounds("我刚搬来，能办居住证吗？", GROUNDS.passages)


def ruling(verdict, quote=RESIDENCE, source=1, **fields):
    return {"id": 1, "verdict": verdict, "evidence": [{"source": source, "quote": quote}], "reason": "理由", **fields}


def judged(answer, *rulings, grounds=GROUNDS, wrapping="{}"):
    async def ask(system, user):
        return wrapping.format(json.dumps({"rulings": rulings}))

    return asyncio.run(verify_with_judge(answer, grounds, ask))


@pytest.mark.parametrize("wrapping", ["{}", "```json\n{}\n```", '<think>{{"verdict": "conflict"}}</think>结论：{}'])
def test_the_judge_confirms_with_a_quote_that_is_in_the_passage(wrapping):
    result = judged(f"{LOOSE}。", ruling("supported"), wrapping=wrapping)
    assert text(result.pieces) == f"{LOOSE}{blue('第四条')}。"
    [evidence] = result.claims[0].finding.evidence
    assert GROUNDS.passages[0].text[evidence.start : evidence.end] == RESIDENCE
    assert (result.claims[0].finding.decided_by, result.pieces[0].verbatim, result.judge_failures) == (
        "judge",
        False,
        [],
    )


@pytest.mark.parametrize(
    "bad",
    [
        "supported",
        {"id": 1, "verdict": "supported"},
        {"id": 1, "verdict": ["supported"], "evidence": 3},
        ruling("supported", id=2),
        ruling("supported", quote="住够日子就可以申领"),
        ruling("supported", quote="居住"),
        ruling("supported", source=3),
        ruling("supported", source=99),
        ruling("conflict", quote="并没有这句话"),
    ],
)
def test_without_verified_evidence_the_local_verdict_stands_and_the_failure_is_recorded(bad):
    result = judged(f"{LOOSE}。", bad)
    assert result.claims == verify(f"{LOOSE}。", GROUNDS).claims
    assert result.judge_failures == ["复核模型对 1 句话没有给出可用的判定"]


def test_a_reply_that_is_cut_off_or_nested_without_end_keeps_its_whole_rulings():
    reply = json.dumps({"rulings": [ruling("supported"), ruling("conflict", id=2)]})[:-20]
    assert list(read_rulings(reply)) == [1]
    assert read_rulings('{"id":' * 3000) == {}


@pytest.mark.parametrize("answer", [f"{WRONG_DEADLINE}。", f"{RESIDENCE}。15 + 15 = 45日。"])
def test_the_judge_cannot_overrule_a_figure(answer):
    assert judged(answer, ruling("supported", DEADLINE, 3)) == verify(answer, GROUNDS)


@pytest.mark.parametrize(("period", "verdict"), [("15天", Verdict.SUPPORTED), ("15个工作日", Verdict.CONFLICT)])
def test_nor_can_it_pass_a_number_that_lay_behind_another_fault(period, verdict):
    local = Finding(Verdict.CONFLICT, Reason.ACTOR)
    assert weigh(ruling("supported", DEADLINE, 3), f"警方会在{period}内发证", local, GROUNDS).verdict is verdict


def test_a_conflict_that_the_judge_finds_gives_way_to_the_source():
    assert text(judged(f"{LOOSE}。", ruling("conflict")).pieces) == f"{RESIDENCE}{blue('第四条')}。"


def test_a_rewording_that_the_judge_doubts_gives_way_to_the_source():
    assert text(judged(f"{REWORDED}。", {"id": 1, "verdict": "unsupported"}).pieces) == f"{DEADLINE}{blue('第六条')}。"


@pytest.mark.parametrize("kind", ["conclusion", "rule"])
def test_a_confirmed_conclusion_is_never_blue(kind):
    result = judged(f"您还不能办理。{RESIDENCE}。", ruling("supported", kind=kind), grounds=FREELANCER)
    assert text(result.pieces) == f"您还不能办理{ORANGE}。{RESIDENCE}{blue('第四条')}。"
    assert (result.claims[0].finding.verdict, result.pieces[0].inference) == ("supported", "checked")


def test_a_conclusion_that_the_judge_refutes_leaves_the_rule():
    result = judged(f"您现在就能办理。{RESIDENCE}。", ruling("conflict"), grounds=FREELANCER)
    assert text(result.pieces) == f"{RESIDENCE}{blue('第四条')}。{NOTE}"


def test_quotations_and_plain_advice_need_no_judge():
    async def ask(system, user):
        raise AssertionError(user)

    assert asyncio.run(verify_with_judge(f"您好！{RESIDENCE}。{ADVICE}。", GROUNDS, ask)).judge_failures == []


def test_a_streamed_answer_takes_three_calls_while_its_quotations_go_ahead():
    batches = []

    async def ask(system, user):
        claims = json.loads(user)["claims"]
        batches.append(len(claims))
        for _ in range(300 // len(batches)):  # the first call is the last to return
            await asyncio.sleep(0)
        return json.dumps([ruling("supported", DEADLINE, 3, id=claim["id"]) for claim in claims])

    sentences = [f"{RESIDENCE}{blue('第四条')}。", *[f"{REWORDED}{blue('第六条')}。"] * 12]
    checked, pieces, released = stream(sentences, ask_judge=ask)
    assert batches == [1, 5, 6]
    assert released[2] == sentences[0]
    assert text(pieces) == "".join(sentences)
    assert [claim.finding.decided_by for claim in checked.claims] == ["checker", *["judge"] * 12]


def test_a_judge_that_keeps_failing_is_not_waited_for():
    asked = []

    async def ask(system, user):
        asked.append(user)
        raise CutOff("模型响应超时")

    result = asyncio.run(verify_with_judge(f"{REWORDED}。" * 200, GROUNDS, ask))
    assert (len(result.claims), len(asked), result.judge_failures) == (200, 2, ["模型响应超时"])


def test_a_quote_may_span_a_tables_rule():
    table = "| 车型 | 每小时 |\n|---|---|\n| 货车 | 8元 |"
    grounds = Grounds("", (Passage("停车收费", "", table),))
    result = judged("卡车停一个钟头收8元。", ruling("supported", table), grounds=grounds)
    assert (result.claims[0].finding.decided_by, result.judge_failures) == ("judge", [])


def test_a_batch_that_does_not_fill_is_sent_when_it_has_waited(monkeypatch):
    monkeypatch.setattr("chat.citations.judge.batches._LONGEST_WAIT", -1)
    batches = []

    async def ask(system, user):
        batches.append(len(claims := json.loads(user)["claims"]))
        return json.dumps([ruling("supported", DEADLINE, 3, id=claim["id"]) for claim in claims])

    stream([f"{REWORDED}{blue('第六条')}。"] * 8, ask_judge=ask)
    assert batches == [1, 1, 6]


@pytest.mark.parametrize(
    ("question", "title", "rule", "reply"),
    [
        ("身份证丢了怎么补办", "残疾人证办理指南", "补办残疾人证需要携带照片", "补办身份证需要携带照片"),
        (
            "居住证多久能办好",
            "居住证管理办法",
            "持证人应当在居住每满一年之日前三十日内办理签注手续",
            "居住证30日内办好",
        ),
    ],
)
def test_the_judge_cannot_confirm_from_another_matter(question, title, rule, reply):
    grounds = Grounds(question, (Passage(title, "第八条", f"{rule}。"),))
    assert judged(f"{reply}。", ruling("supported", rule), grounds=grounds).pieces == []
