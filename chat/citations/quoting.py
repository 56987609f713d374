"""The answer when there is no model: the words of the best passages that bear most on the question."""

import math
from collections import Counter
from collections.abc import Sequence

from chat.citations import words
from chat.citations.escaping import escape_markdown, one_line
from chat.citations.findings import Finding, Passage, Reason, Verdict
from chat.citations.lines import Line, Shape
from chat.citations.output import quotations
from chat.citations.output.excerpts import Excerpt, Excerpts
from chat.citations.output.layout import Layout
from chat.citations.pieces import Claim, Grounds, Piece
from chat.citations.verify import Verified
from knowledge.text.spelling import squeeze

_MOST_PASSAGES = 3
_BUDGET = 1000
_RESERVE = 200  # for each passage still to come
_SHORT_PASSAGE = 200  # quoted whole: its second sentence is often the exception to its first
_RELEVANT = 0.35  # of the best score in the passage


def quote_passages(grounds: Grounds) -> Verified:
    excerpts, layout = Excerpts(grounds.passages), Layout()
    sources = _distinct(grounds.passages)
    pieces: list[Piece] = []
    claims: list[Claim] = []
    room = _BUDGET
    for position, source in enumerate(sources, 1):
        share = room - _RESERVE * (len(sources) - position)
        chosen = _choose(excerpts.of(source), grounds.question, share, room)
        if not chosen:
            continue
        room -= _size(chosen)
        pieces += layout.write(Line(), [_title(grounds.passages[source - 1])])
        for excerpt, (line, piece) in zip(chosen, quotations.block(chosen), strict=True):
            pieces += layout.write(line, [piece])
            if piece.evidence:
                finding = Finding(Verdict.SUPPORTED, Reason.QUOTATION, piece.evidence)
                claims.append(Claim(one_line(excerpt.text), 0, 0, finding))
        if note := _abridgement(chosen):
            pieces += layout.write(Line(), [Piece(note)])
    return Verified(pieces, claims)


def _distinct(passages: Sequence[Passage]) -> list[int]:
    """The numbers of the first passages that don't repeat an earlier one."""
    kept: dict[int, str] = {}
    for number, passage in enumerate(passages, 1):
        text = squeeze(passage.text)
        if len(kept) < _MOST_PASSAGES and text and not any(text in earlier for earlier in kept.values()):
            kept[number] = text
    return list(kept)


def _title(passage: Passage) -> Piece:
    document = passage.document if "《" in passage.document else f"《{passage.document}》"
    return Piece(f"**{escape_markdown(f'{document} {passage.clause}')}**")


def _size(excerpts: Sequence[Excerpt]) -> int:
    return sum(len(excerpt.text) for excerpt in excerpts)


def _choose(excerpts: list[Excerpt], question: str, share: int, room: int) -> list[Excerpt]:
    """The best unit may take all the room that is left; the others must fit this passage's share."""
    if _size(excerpts) <= min(_SHORT_PASSAGE, room):
        return excerpts
    scores = _scores(excerpts, question)
    ranked = sorted(_units(excerpts), key=lambda unit: -max(scores[excerpt] for excerpt in unit))
    chosen: set[Excerpt] = set()
    size = 0
    least = _RELEVANT * max(scores.values())
    for unit in ranked:
        added = [excerpt for excerpt in unit if excerpt not in chosen]
        fits = size + _size(added) <= (share if chosen else room)
        if not fits and not chosen and room < _BUDGET:
            return []
        is_relevant = max(scores[excerpt] for excerpt in unit) >= least
        if not chosen or (fits and is_relevant):
            chosen.update(added)
            size += _size(added)
    return sorted(chosen, key=lambda excerpt: excerpt.evidence)


def _units(excerpts: list[Excerpt]) -> list[list[Excerpt]]:
    """What is quoted together or not at all."""
    units: list[list[Excerpt]] = []
    for excerpt in excerpts:
        if listing := excerpt.listing:
            if excerpt is not (listing.lead or listing.entries[0]):
                continue
            everything = quotations.whole(listing)
            if (not listing.is_lookup_table and _size(everything) <= _BUDGET * 1.2) or not listing.entries:
                units.append(everything)
            else:
                units += [[listing.lead, entry] if listing.lead else [entry] for entry in listing.entries]
        elif units and _belongs_with(units[-1], excerpt):
            units[-1].append(excerpt)
        else:
            units.append([excerpt])
    return units


def _belongs_with(unit: list[Excerpt], excerpt: Excerpt) -> bool:
    """An answer belongs with its question, and an exception with its rule."""
    is_sequel = unit[-1].text[-1] in "？?：:" or excerpt.text.startswith(("但", "前款", "However"))
    return is_sequel and _size([*unit, excerpt]) <= _BUDGET // 2


def _scores(excerpts: list[Excerpt], question: str) -> dict[Excerpt, float]:
    """Terms shared with the question, the rarer in this passage the better. Every row has its header's terms."""
    asked = words.terms(question)
    shared = {excerpt: words.terms(excerpt.text) & asked for excerpt in excerpts}
    counts = Counter(term for terms in shared.values() for term in terms)
    return {
        excerpt: math.fsum(math.log((len(excerpts) + 1) / counts[term]) for term in terms)
        if not (excerpt.is_lead and excerpt.line.shape is Shape.ROW)
        else 0
        for excerpt, terms in shared.items()
    }


def _abridgement(chosen: list[Excerpt]) -> str:
    for listing in dict.fromkeys(excerpt.listing for excerpt in chosen if excerpt.listing):
        if (count := len(set(listing.entries).intersection(chosen))) < len(listing.entries):
            return f"（原文共{len(listing.entries)}项，这里摘录了其中{count}项，其余请查看原文。）"
    return ""
