"""Turns a model's streamed reply into the pieces that a citizen may see."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterable

from chat.citations.findings import Finding
from chat.citations.judging import AskJudge, Judge
from chat.citations.output.composing import Composer
from chat.citations.pieces import Claim, Grounds, Piece
from chat.citations.reply.statements import Statement
from chat.citations.screening import Screen, Screened


class CutOff(Exception):
    """Raised by the chunk iterator when the model stops early."""


class CheckedStream:
    """Checks one reply. `claims` and `truncated` are complete once `pieces` is exhausted."""

    def __init__(self, grounds: Grounds, ask_judge: AskJudge | None = None, hold_reasoning: bool = False) -> None:
        self.truncated = False
        self._screen = Screen(grounds, hold_reasoning)
        self._composer = Composer(grounds)
        self._judge = Judge(grounds, ask_judge) if ask_judge else None
        self._queue: asyncio.Queue[tuple[Statement, asyncio.Task[Finding | None]] | None] = asyncio.Queue()
        self._reviews: list[asyncio.Task[Finding | None]] = []

    @property
    def claims(self) -> list[Claim]:
        return self._composer.claims

    async def pieces(self, chunks: AsyncIterator[str]) -> AsyncGenerator[Piece, None]:
        # The reply is read by a task of its own, so that the model is never kept waiting for the judge.
        reading = asyncio.create_task(self._read(chunks))
        try:
            while entry := await self._queue.get():
                statement, review = entry
                for piece in self._composer.add(statement, await review):
                    yield piece
            await reading
            for piece in self._composer.close():
                yield piece
        finally:
            for task in (reading, *self._reviews):
                task.cancel()
            await asyncio.gather(reading, *self._reviews, return_exceptions=True)

    async def _read(self, chunks: AsyncIterator[str]) -> None:
        try:
            try:
                async for chunk in chunks:
                    await self._submit(self._screen.feed(chunk))
            except CutOff:
                self.truncated = True
            await self._submit(self._screen.close(self.truncated))
        finally:
            self._queue.put_nowait(None)
            if isinstance(chunks, AsyncGenerator):
                await chunks.aclose()

    async def _submit(self, screened: Iterable[Screened]) -> None:
        for statement, finding in screened:
            self._reviews.append(asyncio.create_task(self._review(statement, finding)))
            self._queue.put_nowait((statement, self._reviews[-1]))
            await asyncio.sleep(0)  # a long chunk must not stall other citizens' streams

    async def _review(self, statement: Statement, finding: Finding | None) -> Finding | None:
        if not self._judge or not finding:
            return finding
        return await self._judge.review(statement.wording.plain + statement.wording.stop, statement.lead_in, finding)
