import asyncio

import pytest

from chat.citations.stream import CheckedStream
from tests.chat.citations.support import ADVICE, DEADLINE, GROUNDS, ORANGE, RESIDENCE, blue, stream, text

FIRST = f"{RESIDENCE}{blue('第四条')}。"
SECOND = f"{DEADLINE}{blue('第六条')}。"


def test_a_marked_sentence_is_released_at_its_stop():
    assert stream([FIRST, SECOND, ""])[2] == ["", FIRST, FIRST + SECOND]


def test_an_unmarked_sentence_is_released_when_no_marker_follows():
    _, _, released = stream([f"{RESIDENCE}。", DEADLINE, "。", ADVICE, "。"])
    assert released == ["", "", FIRST, FIRST, FIRST + SECOND]


@pytest.mark.parametrize(
    "rest", ["公安机关应当", f"{DEADLINE} [[知识库:示例", "[[知识", "[", "【来源", "</th", "It costs 3."]
)
def test_what_was_checked_stands_when_the_model_is_cut_off(rest):
    checked, pieces, _ = stream([f"{RESIDENCE}。", rest], cut_off=True)
    assert (text(pieces), checked.truncated, len(checked.claims)) == (FIRST, True, 1)


@pytest.mark.parametrize("hold", [False, True])
@pytest.mark.parametrize(
    "reasoning",
    [
        ["先想想。", "</th", "ink>"],
        ["<thi", f"nk>{DEADLINE}。", "</think>\n\n"],
        [f"嗯，用户问的是居住证。{SECOND}\n\n## 草稿\n{ADVICE}。还没想", "</think>"],
        ["好的。", f"我需要查一下资料。{DEADLINE}。", "</think>"],
        ["天气不错。", "</think>"],
        ["Okay, the user is asking about permits. ", SECOND, "</THINK>"],
    ],
)
def test_reasoning_is_never_released(reasoning, hold):
    checked, pieces, released = stream([*reasoning, FIRST, ""], hold_reasoning=hold)
    assert text(pieces) == released[-1] == FIRST
    assert [claim.start for claim in checked.claims] == [len("".join(reasoning))]


def test_deliberation_after_a_harmless_opening_is_held_too():
    assert text(stream([FIRST, f"用户可能想知道时限。{ADVICE}。</think>", SECOND])[1]) == f"{FIRST}\n\n{SECOND}"


def test_holding_keeps_back_even_reasoning_that_reads_like_an_answer():
    assert text(stream([SECOND, "</think>", FIRST], hold_reasoning=True)[1]) == FIRST


def test_a_held_reply_with_no_closing_tag_was_the_answer():
    _, pieces, released = stream([FIRST, f"{ADVICE}。", ""], hold_reasoning=True)
    assert (released, text(pieces)) == (["", "", ""], f"{FIRST}{ADVICE}{ORANGE}。")


@pytest.mark.parametrize("opening", ["<think>", "嗯，先看看。"])
def test_reasoning_that_uses_up_the_reply_leaves_nothing(opening):
    checked, pieces, _ = stream([opening, SECOND, FIRST], cut_off=True)
    assert (pieces, checked.claims) == ([], [])


def test_another_error_reaches_the_caller_after_what_was_checked():
    pieces = []

    async def reply():
        yield FIRST
        raise ConnectionError

    async def read():
        async for piece in CheckedStream(GROUNDS).pieces(reply()):
            pieces.append(piece)

    with pytest.raises(ConnectionError):
        asyncio.run(read())
    assert text(pieces) == FIRST


@pytest.mark.parametrize("how", ["close", "cancel"])
def test_leaving_stops_the_model_and_the_judge(how):
    stopped = set()

    async def hang(name):
        try:
            await asyncio.Event().wait()
        finally:
            stopped.add(name)

    async def reply():
        yield f"{FIRST}公安机关会在受理之日起15天内发放居住证。\n"
        await hang("model")

    async def leave():
        pieces = CheckedStream(GROUNDS, lambda system, user: hang("judge")).pieces(reply())
        await anext(pieces)
        for _ in range(10):
            await asyncio.sleep(0)
        if how == "close":
            await pieces.aclose()
        else:
            waiting = asyncio.ensure_future(anext(pieces))
            await asyncio.sleep(0)
            waiting.cancel()
            await asyncio.wait([waiting])
        return set(stopped), len(asyncio.all_tasks())

    assert asyncio.run(leave()) == ({"model", "judge"}, 1)
