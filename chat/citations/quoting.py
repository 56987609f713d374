"""The answer when there is no model: the words of the best passages that bear most on the question."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from chat.citations import words
from chat.citations.escaping import escape_markdown, one_line
from chat.citations.findings import Finding, Passage, Reason, Verdict
from chat.citations.lines import Line, Shape
from chat.citations.output import quotations
from chat.citations.output.excerpts import Excerpt, Excerpts
from chat.citations.output.layout import Layout
from chat.citations.output.rows import leading_table, row_excerpts
from chat.citations.pieces import Claim, Grounds, Piece
from chat.citations.verify import Verified
from knowledge.text.rows import table_name
from knowledge.text.spelling import squeeze

_MOST_PASSAGES = 3
_BUDGET = 1000
_RESERVE = 200  # for each passage still to come
_SHORT_PASSAGE = 200  # quoted whole: its second sentence is often the exception to its first
_RELEVANT = 0.35  # of the best score in the passage
_LONGEST_TABLE = 2400
_ABRIDGED = "（原文共{}项，这里摘录了其中{}项，其余请查看原文。）"


def quote_passages(grounds: Grounds) -> Verified:
    layout = Layout()
    pieces: list[Piece] = []
    claims: list[Claim] = []
    for title, chosen, note in _quotations(grounds):
        pieces += layout.write(Line(), [title])
        for excerpt, (line, piece) in zip(chosen, quotations.block(chosen), strict=True):
            pieces += layout.write(line, [piece])
            if piece.evidence:
                finding = Finding(Verdict.SUPPORTED, Reason.QUOTATION, piece.evidence)
                claims.append(Claim(one_line(excerpt.text), 0, 0, finding))
        if note:
            pieces += layout.write(Line(), [Piece(note)])
    return Verified(pieces, claims)


def _quotations(grounds: Grounds) -> Iterator[tuple[Piece, list[Excerpt], str]]:
    """Each passage's title, its chosen words, and a note if a list was cut short."""
    passages, excerpts = grounds.passages, Excerpts(grounds.passages)
    sources, room = _distinct(passages), _BUDGET
    table = leading_table(passages)
    # Search has already chosen the rows, so all are quoted, as one passage however many articles hold them.
    if (rows := _without_repeats(table)) and _size(rows) <= _LONGEST_TABLE:
        yield _title(replace(passages[0], clause=table_name(passages[0].clause))), rows, ""
        sources = [source for source in sources if source > len(table)]
        room -= _size(rows)
    for position, source in enumerate(sources, 1):
        share = room - _RESERVE * (len(sources) - position)
        rows = row_excerpts(source, passages[source - 1])
        if chosen := _choose(rows or excerpts.of(source), grounds.question, share, room):
            room -= _size(chosen)
            note = _ABRIDGED.format(len(rows), len(chosen)) if len(chosen) < len(rows) else _abridgement(chosen)
            yield _title(passages[source - 1]), chosen, note


def _without_repeats(table: list[list[Excerpt]]) -> list[Excerpt]:
    """Each run of rows repeats the table's unit."""
    return [*table[0], *(row for rows in table[1:] for row in rows if row.text != table[0][0].text)] if table else []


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
    title = document if passage.clause == passage.document else f"{document} {passage.clause}"
    return Piece(f"**{escape_markdown(title)}**")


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
            return _ABRIDGED.format(len(listing.entries), count)
    return ""
