"""Sets an item's fields as pieces, word for word, each with its badge."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chat.answering.matters.fields import Item
from chat.answering.values import Paragraph
from chat.citations.escaping import escape_markdown, one_line
from chat.citations.findings import Evidence, Finding, Kind, Reason, Verdict
from chat.citations.lines import BULLET, read_bullet
from chat.citations.pieces import Claim, Piece, Recommendation
from knowledge.items.fields import Field
from knowledge.text.sentences import sentence_spans

ON_A_CARD, WHEN_ASKED_FOR = 200, 3000  # characters of one field
WEB_ADDRESS = re.compile(r"https?://[^\s/][!-~]*", re.IGNORECASE)
NOT_LISTED = "事项目录里没有列出"
ASK_FIRST = "目录没有列出的内容，请在办理前打电话问清楚"


@dataclass(frozen=True)
class Card:
    pieces: list[Piece]
    claims: list[Claim]
    cut: list[str]  # the fields that are not given whole


def write_card(item: Item, where: str, fields: Sequence[str], sources: Mapping[str, int], is_compact: bool) -> Card:
    """`sources` numbers the fields that have an article."""
    title = f"**{escape_markdown(item.document.title)}**"
    card = Card([Paragraph(f"### {title}" + (f"（{escape_markdown(where)}）" if where else ""))], [], [])
    for clause in fields:
        label = f"**{escape_markdown(clause or '说明')}**："
        if clause not in sources:
            card.pieces.append(Paragraph(label + NOT_LISTED, "。"))
        elif clause not in item.listed:
            _add_gap(card, label, Evidence(sources[clause], 0, len(item.articles[clause].text)))
        else:
            _add_field(card, label, item, clause, sources[clause], is_compact)
    return card


def _add_gap(card: Card, label: str, words: Evidence) -> None:
    card.pieces.append(Paragraph(label + NOT_LISTED, "。", evidence=(words,)))
    finding = Finding(Verdict.SUPPORTED, Reason.REWORDING, (words,), kind=Kind.NOT_COVERED)
    card.claims.append(Claim(label.replace("**", "") + NOT_LISTED, 0, 0, finding))


def _add_field(card: Card, label: str, item: Item, clause: str, source: int, is_compact: bool) -> None:
    whole = item.articles[clause].text.rstrip()
    address = WEB_ADDRESS.search(whole) if clause == Field.LINK else None
    text = whole if address else opening_of(whole, ON_A_CARD if is_compact else WHEN_ASKED_FOR)
    evidence = (Evidence(source, 0, len(text)),)
    link = (Recommendation("在线办理", f"item-{item.document.pk}", address[0].rstrip(".,;")),) if address else ()
    is_only_a_link = is_compact and address and address[0] == whole.strip()
    markdown = "" if is_only_a_link else _as_markdown(text) + "……" * (text != whole)
    card.pieces.append(Paragraph(label + markdown, evidence=evidence, verbatim=True, apps=link))
    card.claims.append(Claim(one_line(text), 0, 0, Finding(Verdict.SUPPORTED, Reason.QUOTATION, evidence)))
    if text != whole:
        way = f"回复“{escape_markdown(clause)}”" if is_compact else "点蓝色标记"
        card.pieces.append(Paragraph(f"（这里只是开头，{way}可以看全部。）"))
        card.cut.append(clause)


def opening_of(text: str, most: int) -> str:
    """Whole lines where they fit, or else whole sentences. A little more than `most` is not worth a cut."""
    if len(text) <= most * 1.25:
        return text
    line_end = text.rfind("\n", most // 2, most)
    sentence_end = max((end for _, end in sentence_spans(text[: most * 2], longest=most) if end <= most), default=0)
    return text[: line_end if line_end > 0 else sentence_end if sentence_end >= most // 2 else most].rstrip()


def _as_markdown(text: str) -> str:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) == 1:
        return escape_markdown(lines[0])
    markdown, in_list = "", False
    for line in lines:
        bullet = BULLET.match(line)
        if bullet and bullet["plain"] and (words := line[bullet.end() :]):
            markdown += ("\n" if in_list else "\n\n") + f"{read_bullet(bullet)[1]}. {escape_markdown(words)}"
            in_list = True
        else:
            markdown += ("\n\n" if in_list else "  \n") + escape_markdown(line)
            in_list = False
    return markdown
