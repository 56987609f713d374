"""What each blue badge says and where it leads."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from chat.citations.escaping import link_target
from chat.citations.pieces import Piece
from chat.models import Citation
from chat.rendering.highlights import Span, highlighted_url, spans_in_whole, write_spans

LONGEST_TITLE, LONGEST_CLAUSE = 16, 12


@dataclass(frozen=True)
class Badge:
    source: Citation
    label: str
    url: str
    words: str
    is_outdated: bool


def spans_in(source: Citation, pieces: Iterable[Piece]) -> list[Span]:
    return sorted({(at.start, at.end) for piece in pieces for at in piece.evidence if at.source == source.number})


def reading_url(source: Citation, spans: Sequence[Span]) -> str:
    if source.whole_text:
        spans = spans_in_whole(source.text, source.whole_text, spans)
    text = source.whole_text or source.text
    return link_target(highlighted_url(source.page_url, text, spans) if source.page_url else source.url)


def badges_for(
    pieces: Sequence[Piece], sources: Sequence[Citation], outdated: Mapping[int, str]
) -> Iterator[list[Badge]]:
    """One list for each piece."""
    by_number = {source.number: source for source in sources}
    previous = None
    for piece in pieces:
        badges = []
        for number in dict.fromkeys(words.source for words in piece.evidence if words.source in by_number):
            source = by_number[number]
            spans = spans_in(source, [piece])
            url = outdated.get(number) or reading_url(source, spans)
            badges.append(Badge(source, label(source, previous), url, write_spans(spans), number in outdated))
            previous = source
        yield badges


def label(source: Citation, previous: Citation | None) -> str:
    """A title is given once for a run of badges on one document, and a clause once for a run on one article."""
    if source is previous:
        return ""
    clause = shortened(source.clause, LONGEST_CLAUSE)
    if clause and previous and previous.document == source.document:
        return clause
    return f"{shortened(source.document, LONGEST_TITLE)} {clause}".strip()


def shortened(text: str, most: int) -> str:
    """Official titles differ at both ends: 某某市……实施细则."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"
