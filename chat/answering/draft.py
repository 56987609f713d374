"""An answer as it grows."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from chat.citations.pieces import Claim, Grounds, Piece, Recommendation, Style
from chat.citations.writing import piece_text, source_list
from chat.models import Citation, Message


@dataclass(frozen=True)
class Delta:
    """The next part of the answer's Markdown: a checked piece or, last of all, the source list."""

    text: str
    piece: Piece | None = None


@dataclass(eq=False)
class Draft:
    grounds: Grounds = field(default_factory=lambda: Grounds("", ()))
    passages: list[Citation] = field(default_factory=list)  # unsaved, numbered from 1
    pieces: list[Piece] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)  # the model's
    quotations: list[Claim] = field(default_factory=list)  # the server's, where it quotes instead
    # Collects the text, status, timings and the record for staff. It is saved only when the answer is kept.
    message: Message = field(default_factory=lambda: Message(status=Message.Status.TRUNCATED))
    started: float = field(default_factory=time.monotonic)

    def rest_on(
        self,
        question: str,
        passages: Sequence[Citation],
        recommendations: Sequence[Recommendation] = (),
        style: Style = Style.KNOWLEDGE,
    ) -> None:
        self.passages = list(passages)
        self.grounds = Grounds(question, tuple(each.passage for each in passages), tuple(recommendations), style)
        self.message.retrieval_ms = self.elapsed_ms()

    def add(self, piece: Piece) -> Delta:
        if not self.pieces:
            self.message.first_text_ms = self.elapsed_ms()
        self.pieces.append(piece)
        return self.append(Delta(piece_text(piece, self.grounds), piece))

    def close(self) -> Delta:
        self.message.total_ms = self.elapsed_ms()
        return self.append(Delta(source_list(self.pieces, self.grounds)))

    def append(self, delta: Delta) -> Delta:
        self.message.answer += delta.text
        return delta

    def elapsed_ms(self) -> int:
        return round((time.monotonic() - self.started) * 1000)

    @property
    def sources(self) -> list[Citation]:
        """The cited passages. A web summary lists every page."""
        cited = {evidence.source for piece in self.pieces for evidence in piece.evidence}
        return [passage for passage in self.passages if passage.number in cited or passage.from_web]

    @property
    def recommended(self) -> list[Recommendation]:
        return list(dict.fromkeys(app for piece in self.pieces for app in piece.apps))
