"""Word documents: .docx, and the single XML file that Word 2003 and later can also save."""

import io
import re
from collections.abc import Iterator

from knowledge.outline.blocks import Block, Content, Paragraph
from knowledge.readers.archives import Archive, Element, attribute, number, parse_xml
from knowledge.readers.grids import Box, table_blocks
from knowledge.readers.word_numbering import Numbering, Styles, inherited

# Deleted and moved-away text, the second copy of a drawing, pinyin guides, comments and formatting.
_UNREAD = {"del", "moveFrom", "Fallback", "rt", "annotation", "pPr", "rPr", "sectPr", "sdtPr", "footnote", "endnote"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_WIDE = 3_600_000  # 10 cm: wider than a seal or a logo
_OFF = ("0", "false", "off")


def read_docx(archive: Archive, main: str) -> Content:
    body = parse_xml(archive.open(main))
    reader = _Reader(
        archive.tree("word/styles.xml"), archive.tree("word/numbering.xml"), archive.tree("word/footnotes.xml")
    )
    return reader.content(body)


def read_word_xml(data: bytes) -> Content:
    root = parse_xml(io.BytesIO(data))
    lists = next(root.iter("lists", "numbering"), None)
    return _Reader(root.find(".//styles"), lists, root.find(".//footnotes")).content(root)


def pictures_of(archive: Archive, main: str) -> list[bytes]:
    """The pictures in reading order, for a document that is only scanned pages pasted into Word."""
    targets = archive.relationships(main)
    pictures = parse_xml(archive.open(main)).iter("blip", "imagedata")
    names = dict.fromkeys(targets.get(attribute(p, "embed") or attribute(p, "id") or "", "") for p in pictures)
    return [archive.read(name) for name in names if name in archive and re.search(r"(?i)\.(jpe?g|png|tiff?)$", name)]


class _Reader:
    def __init__(self, styles: Element | None, numbering: Element | None, footnotes: Element | None) -> None:
        self._styles = Styles(styles)
        self._numbering = Numbering(numbering)
        self._footnotes = {attribute(note, "id"): note for note in ([] if footnotes is None else footnotes)}

    def content(self, root: Element) -> Content:
        content = Content([block for body in root.iter("body") for block in self._blocks(body)])
        if next(root.iter("ins", "del"), None) is not None:
            content.warnings.append("文件中有尚未接受的修订，已按接受全部修订后的文字导入，请确认这是定稿。")
        if any(number(size, 0, "cx") > _WIDE and number(size, 0, "cy") > _WIDE / 2 for size in root.iter("extent")):
            content.warnings.append(
                "文件中有较大的图片，其中的文字没有读取。如果是流程图或表格，请把内容补充到条文中。"
            )
        if next(root.iter("oMath"), None) is not None:
            content.warnings.append("文件中有公式，分数和上下标可能读错，请核对。")
        if next(root.iter("altChunk"), None) is not None:
            content.warnings.append("文件中嵌入的网页或文档没有读取。请用 Word 或 WPS 打开后另存，再重新上传。")
        return content

    def _blocks(self, parent: Element) -> Iterator[Block]:
        for child in _find(parent, "p", "tbl"):
            if child.tag == "p":
                yield from self._paragraph(child)
            else:
                rows = [row for row in _find(child, "tr") if row.find("trPr/del") is None]
                yield from table_blocks([self._row(row) for row in rows])

    def _row(self, row: Element) -> list[Box]:
        skipped = number(row.find("trPr/gridBefore"), 0)
        boxes = [Box([], skipped)] if skipped else []
        for cell in _find(row, "tc"):
            merge = next(iter(cell.findall("tcPr/vMerge") + cell.findall("tcPr/vmerge")), None)
            continues = merge is not None and attribute(merge) != "restart"
            boxes.append(Box(list(self._blocks(cell)), number(cell.find("tcPr/gridSpan"), 1), continues=continues))
        return boxes

    def _paragraph(self, paragraph: Element) -> Iterator[Block]:
        chain = list(self._styles.of(paragraph))
        style = (attribute(chain[1].find("name")) or "").lower() if len(chain) > 1 else ""
        runs = [(run, self._text(run)) for run in _find(paragraph, "r")]
        text = "".join(words for _, words in runs)
        is_deleted = not text and paragraph.find("pPr/rPr/del") is not None
        label = "" if is_deleted else self._numbering.label(chain)
        if text.strip() and not style.startswith(("toc ", "目录 ")):
            bold = all(_is_on(run.find("rPr/b")) for run, words in runs if words.strip())
            prominent = bold or attribute(inherited(chain, "pPr/jc")) == "center"
            lines = (label + text.lstrip() if label else text).split("\n")
            yield from (Paragraph(line, _level(chain, style), prominent) for line in lines)
        for run, _ in runs:
            for box in _find(run, "txbxContent"):
                yield from self._blocks(box)

    def _text(self, run: Element) -> str:
        if _is_on(run.find("rPr/vanish")):
            return ""
        pieces = []
        for child in run:
            if child.tag == "t":
                pieces.append(child.text or "")
            elif child.tag == "ruby":
                pieces += (text.text or "" for text in _find(child, "t"))
            elif (
                child.tag == "footnoteReference"
                and (note := self._footnotes.pop(attribute(child, "id"), None)) is not None
            ):
                pieces.append(f"（注：{''.join(text.text or '' for text in _find(note, 't')).strip()}）")
            else:
                pieces.append(_CHARACTERS.get(child.tag, ""))
        return "".join(pieces)


def _find(parent: Element, *tags: str) -> Iterator[Element]:
    """The nearest descendants with these tags, through whatever wraps them: links, content controls, insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNREAD and len(child):
            yield from _find(child, *tags)


def _is_on(switch: Element | None) -> bool:
    return switch is not None and attribute(switch) not in _OFF


def _level(chain: list[Element], style: str) -> int:
    """A title is level 1, so Word's headings start at 2."""
    if style in ("title", "标题"):
        return 1
    if heading := re.fullmatch("(?:heading|标题) ?([1-8])", style):
        return int(heading[1]) + 1
    level = number(inherited(chain, "pPr/outlineLvl"), 9)
    return level + 2 if level < 8 else 0
