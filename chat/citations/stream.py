"""Turns a model's streamed reply into the pieces that a citizen may see."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Iterable

from chat.citations.findings import CutOff, Finding
from chat.citations.judge import AskJudge, Judge
from chat.citations.output.composing import Composer
from chat.citations.pieces import Claim, Grounds, Piece
from chat.citations.screening import Screen, Screened

__all__ = ["AskJudge", "CheckedStream", "CutOff"]


class CheckedStream:
    """Checks one reply. `claims`, `truncated` and `judge_failures` are complete once `pieces` is exhausted."""

    def __init__(
        self, grounds: Grounds, ask_judge: AskJudge | None = None, hold_reasoning: bool = False, *, live: bool = True
    ) -> None:
        """Unless the reply is `live`, nobody waits for its first sentence, so the judge gets it all at once."""
        self.truncated = False
        self._live = live
        self._screen = Screen(grounds, hold_reasoning)
        self._composer = Composer(grounds)
        self._judge = Judge(grounds, ask_judge) if ask_judge else None
        self._queue: asyncio.Queue[tuple[Screened, asyncio.Future[Finding] | None] | None] = asyncio.Queue()

    @property
    def claims(self) -> list[Claim]:
        return self._composer.claims

    @property
    def judge_calls(self) -> int:
        return self._judge.calls if self._judge else 0

    @property
    def judge_failures(self) -> list[str]:
        return list(dict.fromkeys(self._judge.failures)) if self._judge else []

    async def pieces(self, chunks: AsyncIterator[str]) -> AsyncGenerator[Piece, None]:
        # The reply is read by a task of its own, so that the model is never kept waiting for the judge.
        reading = asyncio.create_task(self._read(chunks))
        try:
            while entry := await self._queue.get():
                (statement, finding), ruling = entry
                for piece in self._composer.add(statement, await ruling if ruling else finding):
                    yield piece
            await reading
            for piece in self._composer.close():
                yield piece
        finally:
            reading.cancel()
            await asyncio.gather(reading, return_exceptions=True)
            if self._judge:
                await self._judge.close()

    async def _read(self, chunks: AsyncIterator[str]) -> None:
        try:
            try:
                async for chunk in chunks:
                    await self._submit(self._screen.feed(chunk))
                    if self._judge and self._live:
                        self._judge.send_if_due()
            except CutOff:
                self.truncated = True
            await self._submit(self._screen.close(self.truncated))
        finally:
            if self._judge:
                self._judge.send()
            self._queue.put_nowait(None)
            if isinstance(chunks, AsyncGenerator):
                await chunks.aclose()

    async def _submit(self, screened: Iterable[Screened]) -> None:
        for statement, finding in screened:
            text = statement.wording.plain + statement.wording.stop
            ruling = self._judge.review(text, statement.lead_in, finding) if self._judge else None
            self._queue.put_nowait(((statement, finding), ruling))
            await asyncio.sleep(0)  # a long chunk must not stall other citizens' streams
