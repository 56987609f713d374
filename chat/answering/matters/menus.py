"""Menus: their options, their words, and the same read back from an answer's text."""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from chat.answering.values import Paragraph
from chat.citations.escaping import escape_markdown, one_line
from chat.citations.pieces import Piece
from chat.models.memory import Asking, Menu, Option, Request
from knowledge.items.finding import Candidate
from knowledge.models import Region

MOST_OPTIONS = 5
HOW_TO_REPLY = "请回复序号。如果都不是，请回复“都不是”。"
QUESTIONS = {
    Asking.MATTER: "找到了下面的事项。请问您要办的是哪一项？",
    Asking.ANYTHING: "请问您想办什么事？可以直接告诉我证件或事项的名称。",
    Asking.REGION: "在各地不一样。请问您在哪个地区？",
}
OTHER_REGIONS = "没有列出的地区，可以直接输入名称。"
NOT_THESE = "抱歉，没能找到您要办的事项。您可以换个说法再问一次。"
STILL_UNSURE = "抱歉，还是不能确定您要办的是哪一项。刚才列出的选项仍然可以选。"
NEEDS_REGION = "这件事在各地不一样，不知道您所在的地区，就没法给出准确的回答。"
ENTRY = re.compile(r"^[0-9]\. (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class WrittenMenu:
    asking: Asking
    about: str
    labels: list[str]


def option_for(candidate: Candidate, request: Request) -> Option:
    label = one_line(candidate.label)
    return Option(label, label, candidate.code, replace(request, item_ids=candidate.item_ids))


def matter_menu(asking: Asking, request: Request, candidates: Sequence[Candidate]) -> Menu:
    return Menu(asking, request, tuple(option_for(each, request) for each in candidates[:MOST_OPTIONS]))


def question_menu(request: Request, questions: Sequence[str]) -> Menu:
    options = (Option(text, text, None, Request(text)) for text in map(one_line, questions[:MOST_OPTIONS]))
    return Menu(Asking.ANYTHING, request, tuple(options))


def region_menu(request: Request, regions: Sequence[Region], about: str = "", codes: Sequence[str] = ()) -> Menu:
    names = [region.name for region in regions]
    labels = [region.full_name if names.count(region.name) > 1 else region.name for region in regions]
    options = [
        Option(label, label, codes[at] if codes else None, replace(request, region_id=regions[at].pk))
        for at, label in enumerate(labels[:MOST_OPTIONS])
    ]
    return Menu(Asking.REGION, request, tuple(options), about=about)


def menu_paragraphs(menu: Menu) -> list[Paragraph]:
    """The question, and then the list and how to reply, which the page shows as buttons instead."""
    question = QUESTIONS[menu.asking]
    if menu.asking is Asking.REGION:
        question = (f"“{escape_markdown(menu.about)}”" if menu.about else "这项规定") + question + OTHER_REGIONS
    if not menu.options:
        return [Paragraph(question)]
    entries = "\n".join(f"{number}. {escape_markdown(option.label)}" for number, option in enumerate(menu.options, 1))
    return [Paragraph(question), Paragraph(f"{entries}\n\n{HOW_TO_REPLY}")]


def is_menu_list(piece: Piece) -> bool:
    return piece.text.endswith(HOW_TO_REPLY)


def read_menu(answer: str) -> WrittenMenu | None:
    for asking, question in QUESTIONS.items():
        before, found, after = answer.partition(question)
        if found:
            about = before.rpartition("\n")[2].strip()
            labels = [unescaped(label.strip()) for label in ENTRY.findall(after)[:MOST_OPTIONS]]
            return WrittenMenu(asking, unescaped(about[1:-1]) if about.endswith("”") else "", labels)
    return None


def unescaped(markdown: str) -> str:
    return re.sub(r"\\(.)|&(?:amp|lt|#126|#61);", lambda found: found[1] or html.unescape(found[0]), markdown)
