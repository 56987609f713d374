"""Drops the set phrases that open a document or hand it on, which no answer should cite."""

import re

from knowledge.outline.blocks import Block, Paragraph, text_of
from knowledge.outline.provenance import is_decree, is_history
from knowledge.outline.titles import closing_title, find_repeat, is_masthead, is_office

_ADDRESSEES = re.compile("[^。]{0,200}(?:各|有关|政府|单位|部门|机构|[局厅委办])[^。]{0,12}[：:]")
_COURTESY = re.compile(
    "[^。]{0,200}发给?你[们单][^。]{0,60}[。！]?|[^。]{0,200}现予以?[印转]发[^。]{0,40}。"
    "|特此(?:通知|公告|通告|函告)[。！]?|此[函复]。"
)
_NEAR_TOP = 12  # paragraphs


def substance(blocks: list[Block], title: str, above_rule: bool) -> list[Block]:
    kept: list[Block] = []
    for block in _without_title(blocks, title, above_rule):
        text = text_of(block)
        is_opening = (
            is_masthead(text) or is_office(text) or is_history(text) or is_decree(text)
            if above_rule or not kept
            else False
        )
        if not (is_opening or (not kept and _is_addressees(text)) or _is_courtesy(text)):
            kept.append(block)
    has_sentence = any(not isinstance(block, Paragraph) or re.search("[。；，]", block.text) for block in kept)
    return kept if has_sentence or not above_rule else []


def _without_title(blocks: list[Block], title: str, above_rule: bool) -> list[Block]:
    """A title comes again on a cover, below a decree and above the first article."""
    for _ in range(3):
        repeat = find_repeat(blocks[: 400 if above_rule else _NEAR_TOP], title)
        if not (repeat := repeat or (closing_title(blocks) if above_rule else None)):
            break
        blocks = blocks[: repeat.start] + blocks[repeat.end :]
    return blocks


def _is_addressees(text: str) -> bool:
    introduces_list = re.search("如下|下列|以下|包括", text)
    return bool(_ADDRESSEES.fullmatch(text)) and not introduces_list and ("各" in text or is_office(text[:-1]))


def _is_courtesy(text: str) -> bool:
    """A sentence that hands the rule on may also set a deadline, and then it stays."""
    return len(text) < 300 and bool(_COURTESY.fullmatch(text)) and not re.search("日前|日内|废止", text)
