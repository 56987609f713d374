"""Separates a document's main text from its 附件."""

import re
from itertools import dropwhile, pairwise
from typing import NamedTuple

from knowledge.outline.blocks import Block, Paragraph, text_of
from knowledge.outline.labels import article_label, is_caption, is_labelled, item
from knowledge.outline.titles import names_document

_MARKER = re.compile(
    r"[【（(]?(附[件表录图]? ?(?:[0-9]{1,2}(?:[-.][0-9]{1,2})?|[一二三四五六七八九十]{1,3}|[A-Z])?)[】）)]?"
    r"(?:$|[ :：、.．]+|(?<=[0-9])(?![0-9-]))(.{0,80})"
)


class Part(NamedTuple):
    name: str  # empty for the main text
    blocks: list[Block]


def split_parts(blocks: list[Block]) -> list[Part]:
    starts = _starts(blocks)
    parts = [Part("", blocks[: min(starts, default=len(blocks))])]
    for start, end in pairwise([*starts, len(blocks)]):
        label, name = starts[start]
        body = blocks[start + 1 : end]
        if item(name):
            name, body = "", [Paragraph(name), *body]
        rest = list(dropwhile(lambda block: is_caption(text_of(block), 80) and item(text_of(block)), body))
        is_listing = all(text_of(block).startswith(("（", "(", "联系")) for block in rest)
        if is_listing and label == "附件" and end < len(blocks):
            parts[-1].blocks.extend(rest)
            continue
        if not name:
            name, body = _named(body)
        parts.append(Part(f"{label} {name}".strip(), body))
    return parts


def _named(body: list[Block]) -> tuple[str, list[Block]]:
    """An attachment's name is on the line or two below its label."""
    first, second = [*map(text_of, body[:2]), "", ""][:2]
    if len(body) < 2 or not is_caption(first, 60) or is_labelled(first) or "：" in first:
        return "", body
    if len(body) > 2 and not names_document(first) and names_document(second):
        return first + second, body[2:]
    return first, body[1:]


def _starts(blocks: list[Block]) -> dict[int, tuple[str, str]]:
    """A line that only names an attachment is told from a real one by the main text's numbering carrying on."""
    starts: dict[int, tuple[str, str]] = {}
    carries_on = False
    for index in reversed(range(len(blocks))):
        text = text_of(blocks[index])
        if (label := article_label(text)) and label.complete and label.spaced:
            carries_on = label.number > 1
        elif (numbered := item(text)) and numbered.rank == 0:
            carries_on = numbered.number > 1
        elif not carries_on and (match := _MARKER.fullmatch(text)) and not re.search("[。；，]", match[2]):
            starts[index] = (match[1].replace(" ", ""), match[2])
    return dict(reversed(starts.items()))
