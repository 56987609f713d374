"""Saved web pages, and the HTML and MHT that systems export as .doc or .xls."""

import email
import re

from lxml import etree

from knowledge.outline.blocks import Block, Content, Paragraph
from knowledge.outline.labels import is_labelled
from knowledge.readers.archives import Element, number
from knowledge.readers.decoding import decoded
from knowledge.readers.grids import Box, table_blocks
from knowledge.readers.limits import check_elements
from knowledge.readers.web_pruning import prune

_BLOCKS = {"p", "div", "li", "ul", "ol", "dl", "dt", "dd", "tr", "td", "th", "section", "article", "main", "header"}
_BLOCKS |= {"blockquote", "center", "form", "body", "hr", "pre", "caption", "figure", "details", "summary"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_PROMINENT = re.compile(r"text-align: *center|font-weight: *(bold|[6-9]00)", re.IGNORECASE)
_MOST_TAGS = 1_000_000


def read_web_page(data: bytes) -> Content:
    check_elements(data.count(b"<"), _MOST_TAGS)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Sites cut any number of headlines short, in the middle of a character.
    source = decoded(data).checked(any_loss=True)
    # Pages go on after </body> and </html>, where the parser would stop.
    source = re.sub(r"(?i)</(body|html)\s*>|<!\[(if[^\]>]{0,80}|endif)\]>", "", source)
    root = etree.fromstring(source.replace("\x00", "").encode("utf-8", "ignore"), parser)
    if root is None:
        return Content([])
    declared = [meta.get("content") for meta in root.iter("meta") if meta.get("name", "").lower() == "articletitle"]
    title = next(filter(None, declared), root.findtext(".//title") or "").strip()
    prune(root, title)
    content = Content(_blocks(root), title)
    if any("\ufffd" in text for text in root.itertext()):
        content.warnings.append("网页里有残缺的字符，显示为“\ufffd”。请对照原网页核对。")
    return content


def read_web_archive(data: bytes) -> Content:
    parts = [part for part in email.message_from_bytes(data).walk() if part.get_content_type() == "text/html"]
    pages = [read_web_page(page) for part in parts[:50] if isinstance(page := part.get_payload(decode=True), bytes)]
    # The first part is the page, unless it is only a frame around the others, as Excel's is.
    if pages and len(pages[0].blocks) > 2:
        return pages[0]
    return Content([block for page in pages for block in page.blocks], pages[0].title_hint if pages else "")


def _blocks(element: Element) -> list[Block]:
    """Walks without recursion, as unclosed tags can nest a page thousands deep."""
    writer = _Writer()
    walk = etree.iterwalk(element, events=("start", "end"))
    for event, child in walk:
        if event == "end":
            writer.leave(child, with_tail=child is not element)
        elif child.tag == "table" and (rows := _rows(child)):
            writer.end_line()
            writer.blocks += [block for caption in child.findall("caption") for block in _blocks(caption)]
            writer.blocks += table_blocks(rows)
            walk.skip_subtree()
        else:
            writer.enter(child)
    writer.end_line()
    return writer.blocks


def _rows(table: Element) -> list[list[Box]]:
    """The table's cells, or nothing if it only frames other tables or holds text outside its cells."""
    rows = [row.findall("*") for row in table.iter("tr")] if table.find(".//table") is None else []
    if any(cell.tag not in ("td", "th") for row in rows for cell in row):
        return []
    if any(child.tag not in ("tr", "tbody", "thead", "tfoot", "caption", "colgroup", "col") for child in table):
        return []
    return [[Box(_blocks(c), number(c, 1, "colspan"), number(c, 1, "rowspan")) for c in row] for row in rows]


class _Writer:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._pieces: list[str] = []
        self._is_plain = False
        self._level = 0
        self._prominent: list[Element] = []
        self._preformatted: list[Element] = []
        self._counts: dict[Element, int] = {}
        self._label = ""

    def enter(self, element: Element) -> None:
        tag, parent = element.tag, element.getparent()
        if tag in _BLOCKS or tag in _HEADINGS or tag == "br":
            self.end_line()
        self._level = _HEADINGS.get(tag, self._level)
        if (
            tag in ("b", "strong", "center")
            or element.get("align") == "center"
            or _PROMINENT.search(element.get("style", ""))
        ):
            self._prominent.append(element)
        if tag == "pre":
            self._preformatted.append(element)
        if tag == "li" and parent is not None and parent.tag == "ol" and "none" not in parent.get("style", ""):
            self._counts[parent] = self._counts.get(parent, number(parent, 1, "start") - 1) + 1
            self._label = f"{self._counts[parent]}. "
        self._write(element.text)

    def leave(self, element: Element, with_tail: bool) -> None:
        if element.tag in _BLOCKS or element.tag in _HEADINGS:
            self.end_line()
        if element.tag in _HEADINGS:
            self._level = 0
        if element.tag == "li":
            self._label = ""
        for stack in (self._prominent, self._preformatted):
            if stack and stack[-1] is element:
                stack.pop()
        if with_tail:
            self._write(element.tail)

    def end_line(self) -> None:
        text = re.sub(r"(?<![!-~])\n(?![!-~])", "", "".join(self._pieces).strip(" \n")).replace("\n", " ")
        if text.strip():
            label = "" if is_labelled(text.strip()) else self._label
            self.blocks.append(Paragraph(label + text, self._level, not self._is_plain))
            self._label = ""
        self._pieces, self._is_plain = [], False

    def _write(self, text: str | None) -> None:
        for index, line in enumerate((text or "").split("\n") if self._preformatted else [text or ""]):
            if index:
                self.end_line()
            self._pieces.append(re.sub(r"[ \t\r\n]+", lambda match: "\n" if "\n" in match[0] else " ", line))
            self._is_plain |= bool(line.strip()) and not self._prominent
