"""Badges and the source list, built by templates from pieces and citations."""

import re
from collections.abc import Sequence

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from chat.citations.pieces import Piece
from chat.models import Citation
from chat.rendering.prose import to_html

# Private-use characters carry a badge's place through Markdown. They are first removed from all text.
SLOT = re.compile("\ue000(\\d+)\ue001")
SLOT_CHARACTERS = {0xE000: None, 0xE001: None}


def render_pieces(pieces: Sequence[Piece], sources: Sequence[Citation]) -> SafeString:
    by_number = {source.number: source for source in sources}
    text = "".join(
        piece.text.translate(SLOT_CHARACTERS)
        + (f"\ue000{index}\ue001" if piece.evidence or piece.advice or piece.apps else "")
        + piece.tail.translate(SLOT_CHARACTERS)
        for index, piece in enumerate(pieces)
    )

    def badges(slot: re.Match[str]) -> str:
        piece = pieces[int(slot[1])]
        cited = [by_number[number] for number in dict.fromkeys(words.source for words in piece.evidence)]
        return render_to_string("answer/badges.html", {"piece": piece, "cited": cited}).strip()

    links = {source.url for source in sources} | {app.url for piece in pieces for app in piece.apps}
    return mark_safe(SLOT.sub(badges, to_html(text, links)))


def render_sources(pieces: Sequence[Piece], sources: Sequence[Citation]) -> SafeString:
    evidence = sorted({words for piece in pieces for words in piece.evidence})
    quoted = [
        (source, [source.text[words.start : words.end] for words in evidence if words.source == source.number])
        for source in sources
    ]
    return render_to_string("answer/sources.html", {"quoted": quoted})


def render_answer(pieces: Sequence[Piece], sources: Sequence[Citation]) -> SafeString:
    return render_pieces(pieces, sources) + render_sources(pieces, sources)
