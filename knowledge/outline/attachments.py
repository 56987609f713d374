"""Separates a document's main text from its 附件."""

import re
from typing import NamedTuple

from knowledge.outline.blocks import Block, Paragraph, text_of
from knowledge.outline.labels import article_label, is_caption, is_labelled, item

_MARKER = re.compile(
    r"[【（(]?(附[件表录图]? ?(?:[0-9]{1,2}(?:[-.][0-9]{1,2})?|[一二三四五六七八九十]{1,3}|[A-Z])?)[】）)]?(?:$|[ :：、.．]+|(?<=[0-9])(?![0-9-]))(.{0,80})"
)


class Part(NamedTuple):
    name: str  # empty for the main text
    blocks: list[Block]


def split_parts(blocks: list[Block]) -> list[Part]:
    starts = _starts(blocks)
    parts = [Part("", blocks[: min(starts, default=len(blocks))])]
    for start, end in zip(starts, [*list(starts)[1:], len(blocks)], strict=False):
        label, name = starts[start]
        body = blocks[start + 1 : end]
        if item(name):
            name, body = "", [Paragraph(name), *body]
        is_listing = all(is_caption(text_of(block), 80) and item(text_of(block)) for block in body)
        if is_listing and end < len(blocks) and label == "附件":
            continue
        if (
            not name
            and len(body) > 1
            and is_caption(first := text_of(body[0]), 60)
            and not is_labelled(first)
            and "：" not in first
        ):
            name, body = first, body[1:]
            if (
                len(body) > 1
                and not re.search("[表单书录图准法则定程案明）)]$", name)
                and re.fullmatch(r"\w{1,20}[表单书录图准法则定]", text_of(body[0]))
            ):
                name, body = name + text_of(body[0]), body[1:]
        parts.append(Part(f"{label} {name}".strip(), body))
    return parts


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
