"""Checks a finished answer, exactly as the stream would."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from itertools import chain

from chat.citations.judge import AskJudge
from chat.citations.output.composing import Composer
from chat.citations.pieces import Claim, Grounds, Piece
from chat.citations.screening import Screen
from chat.citations.stream import CheckedStream


@dataclass(frozen=True)
class Verified:
    pieces: list[Piece]
    claims: list[Claim]
    judge_failures: list[str] = field(default_factory=list)


def verify(answer: str, grounds: Grounds) -> Verified:
    screen, composer = Screen(grounds), Composer(grounds)
    pieces = [piece for screened in chain(screen.feed(answer), screen.close()) for piece in composer.add(*screened)]
    pieces += composer.close()
    return Verified(pieces, composer.claims)


async def verify_with_judge(answer: str, grounds: Grounds, ask_judge: AskJudge | None) -> Verified:
    async def chunks() -> AsyncIterator[str]:
        yield answer

    stream = CheckedStream(grounds, ask_judge, live=False)
    pieces = [piece async for piece in stream.pieces(chunks())]
    return Verified(pieces, stream.claims, stream.judge_failures)
