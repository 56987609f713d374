"""Gathers claims, and puts them to the judge a batch at a time."""

import asyncio
import json
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files

from chat.citations.findings import CutOff, Finding
from chat.citations.judge.rulings import is_open, read_rulings, weigh
from chat.citations.pieces import Grounds

# Takes the system and user messages. It may raise CutOff with the cause of a failure, or return None.
AskJudge = Callable[[str, str], Awaitable[str | None]]

SYSTEM_PROMPT = files(__package__).joinpath("prompt.md").read_text(encoding="utf-8")
# The first batch goes at once, so that the answer can begin. A usual answer then needs two more at most.
_FIRST_BATCHES, _LARGEST_BATCH = (1, 5), 20
_LONGEST_WAIT = 1.5  # seconds for such a batch to fill, as the quotations behind it wait too
_AT_ONCE = 3
_MOST_FAILURES = 2  # after that the answer does not wait for the judge again
_LONGEST_CONTEXT = 2000


@dataclass(frozen=True)
class _Case:
    text: str
    lead_in: str
    local: Finding
    ruling: "asyncio.Future[Finding]"


class Judge:
    def __init__(self, grounds: Grounds, ask: AskJudge) -> None:
        self.failures: list[str] = []
        self._grounds = grounds
        self._ask = ask
        self._answer = ""
        self._open: list[_Case] = []
        self._open_since = 0.0
        self._calls: list[asyncio.Task[None]] = []
        self._slots = asyncio.Semaphore(_AT_ONCE)

    @property
    def calls(self) -> int:
        return len(self._calls)

    def review(self, text: str, lead_in: str, local: Finding | None) -> "asyncio.Future[Finding] | None":
        """Takes every sentence, for the context. None if the local finding is the last word on this one."""
        self._answer = f"{self._answer}\n{text}"[-_LONGEST_CONTEXT:]
        if not local or not self._grounds.passages or not is_open(text, local):
            return None
        case = _Case(text, lead_in, local, asyncio.get_running_loop().create_future())
        if not self._open:
            self._open_since = time.monotonic()
        self._open.append(case)
        if len(self._open) >= _LARGEST_BATCH:
            self.send()
        return case.ruling

    def send_if_due(self) -> None:
        is_overdue = time.monotonic() - self._open_since > _LONGEST_WAIT
        if self.calls < len(_FIRST_BATCHES) and (is_overdue or len(self._open) >= _FIRST_BATCHES[self.calls]):
            self.send()

    def send(self) -> None:
        if self._open:
            batch, self._open = self._open, []
            self._calls.append(asyncio.create_task(self._rule_on(batch, self._request(batch))))

    async def close(self) -> None:
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)

    def _request(self, batch: Sequence[_Case]) -> str:
        # The passages come first, so that a server can cache the prefix across one answer's calls.
        passages = [
            {"source": number, "document": passage.document, "clause": passage.clause, "text": passage.text}
            for number, passage in enumerate(self._grounds.passages, 1)
        ]
        claims = [
            {"id": number, **({"lead_in": case.lead_in} if case.lead_in else {}), "text": case.text}
            for number, case in enumerate(batch, 1)
        ]
        request = {
            "passages": passages,
            "question": self._grounds.question,
            "answer": self._answer.strip(),
            "claims": claims,
        }
        return json.dumps(request, ensure_ascii=False)

    async def _rule_on(self, batch: Sequence[_Case], request: str) -> None:
        try:
            reply = await self._reply_to(request)
            rulings = read_rulings(reply) if reply is not None else {}
            findings = [
                weigh(rulings.get(n, {}), case.text, case.local, self._grounds) for n, case in enumerate(batch, 1)
            ]
        except Exception as error:  # noqa: BLE001 - Whoever waits for the batch must get the error, not wait for ever.
            batch[0].ruling.set_exception(error)
            return
        if reply is not None and (lacking := findings.count(None)):
            self.failures.append(f"复核模型对 {lacking} 句话没有给出可用的判定")
        for case, finding in zip(batch, findings, strict=True):
            if not case.ruling.done():
                case.ruling.set_result(finding or case.local)

    async def _reply_to(self, request: str) -> str | None:
        async with self._slots:
            if len(self.failures) >= _MOST_FAILURES:
                return None
            try:
                reply = await self._ask(SYSTEM_PROMPT, request)
            except CutOff as cause:
                self.failures.append(str(cause))
                return None
        if reply is None:
            self.failures.append("复核模型没有回复")
        return reply
