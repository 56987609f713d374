"""From the chunks of a reply to statements with the local checker's findings."""

from collections.abc import Iterable, Iterator

from chat.citations.checker import Checker
from chat.citations.findings import Finding, Reason, Verdict
from chat.citations.pieces import Grounds
from chat.citations.reply.known_sources import KnownSources
from chat.citations.reply.reasoning import Opening
from chat.citations.reply.sentences import EndOfReasoning, Sentence, Splitter
from chat.citations.reply.statements import Reader, Statement
from chat.citations.reply.wording import Scribe, Wording

Screened = tuple[Statement, Finding | None]


class Screen:
    def __init__(self, grounds: Grounds, hold_reasoning: bool = False) -> None:
        self._checker = Checker(grounds.passages, grounds.question)
        self._known = KnownSources(grounds)
        self._scribe = Scribe(grounds, self._known)
        self._splitter = Splitter()
        self._opening = Opening(self._is_grounded, hold_reasoning)
        self._reader = Reader(self._scribe, self._known)
        self._findings: dict[tuple[str, str, tuple[int, ...]], Finding] = {}

    def feed(self, chunk: str) -> Iterator[Screened]:
        return self._admit(self._splitter.feed(chunk))

    def close(self, truncated: bool = False) -> Iterator[Screened]:
        yield from self._admit(self._splitter.close(truncated))
        yield from self._read(self._opening.close(truncated))
        yield from map(self._screen, self._reader.flush())

    def _admit(self, sentences: Iterable[Sentence | EndOfReasoning]) -> Iterator[Screened]:
        for sentence in sentences:
            if isinstance(sentence, EndOfReasoning):
                self._opening.end_reasoning()
                self._reader = Reader(self._scribe, self._known)
            else:
                yield from self._read(self._opening.admit(sentence))

    def _read(self, sentences: Iterable[Sentence]) -> Iterator[Screened]:
        for sentence in sentences:
            yield from map(self._screen, self._reader.read(sentence))

    def _screen(self, statement: Statement) -> Screened:
        return statement, self._check(statement.wording, statement.lead_in) if statement.is_checked else None

    def _is_grounded(self, sentence: Sentence) -> bool:
        wording = self._scribe.read(sentence)
        # Reasoning often mentions 【来源N】, but seldom writes out a badge.
        is_marked = wording.marks.hints and any("知识库" in marker for marker in sentence.markers)
        if is_marked or wording.marks.advice or wording.marks.apps:
            return True
        return bool(wording.plain) and self._check(wording, "").verdict is not Verdict.UNSUPPORTED

    def _check(self, wording: Wording, lead_in: str) -> Finding:
        key = wording.plain + wording.stop, lead_in, wording.marks.hints
        if key not in self._findings:
            self._findings[key] = self._checker.check(*key)
        finding = self._findings[key]
        if finding.verdict is Verdict.CONFLICT:
            return finding
        invented = self._known.invented(wording.plain) or ("推荐的应用" if wording.names_invented_app else "")
        if not invented:
            return finding
        evidence = () if finding.reason is Reason.NO_BASIS else finding.evidence
        return Finding(Verdict.UNSUPPORTED, Reason.REFERENCE, evidence, f"资料中没有{invented}")
