"""Plain text and Markdown, which people paste without saying which it is."""

import html
import re

from knowledge.outline.blocks import Block, Cell, Content, Paragraph, Table
from knowledge.readers.limits import check_cells, check_paragraphs

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n((?:[\w-]+:.*\n|[ \t-].*\n|\n){1,60}?)---[ \t]*\n", re.ASCII)
_COMMENT = re.compile(r"<!--(?:(?!<!--).){0,2000}?-->", re.DOTALL)
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s+|(?=[^\x00-\x7f]))(.*)")
_RULE = re.compile(r"\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?")
_BOLD = re.compile(r"\*\*(?=[^\s*])([^*]{1,500})\*\*|__(?=[^\s_])([^_]{1,500})__(?!_)")
_LINK = re.compile(r"(!?)\[([^\[\]]{0,300})\]\(([^()\s]{1,2000})(?: \"[^\"]{0,200}\")?\)")
_QUOTE = re.compile(r"^ {0,3}(?:> ?)+")
_BULLET = re.compile(r"^\s*[-*+] +(?=(第.{1,9}[条章节]|[（(])?)")
_ESCAPE = re.compile(r"\\([*_#.\[\]()|>-])")
_ENTITY = re.compile("&(?:nbsp|emsp|ensp);")


def read_text(text: str) -> Content:
    front = _FRONT_MATTER.match(text)
    title = re.search(r"^title:(.*)", front[1], re.MULTILINE) if front else None
    check_paragraphs(text.count("\n") // 2)
    lines = _COMMENT.sub("", text[front.end() if front else 0 :]).splitlines()
    check_cells(text.count("|") + text.count("\t"))
    blocks: list[Block] = []
    index = 0
    while index < len(lines):
        table, end = _pipe_table(lines, index) or _tab_table(lines, index) or (None, index + 1)
        if table:
            blocks.append(table)
        elif re.fullmatch("={3,}", lines[index].strip()) and blocks and isinstance(blocks[-1], Paragraph):
            blocks[-1].level = 1
        elif lines[index].strip() and not lines[index].startswith("```"):
            blocks.append(_paragraph(lines[index]))
        index = end
    return Content(blocks, title[1].strip(" '\"") if title else "")


def _paragraph(line: str) -> Paragraph:
    line = _QUOTE.sub("", line)
    if heading := _HEADING.fullmatch(line):
        return Paragraph(_inline(heading[2].rstrip("# ")), len(heading[1]))
    line = _BULLET.sub(lambda match: "" if match[1] else "• ", line)
    # The bold that sets off **第一条** takes the place of a space.
    line = re.sub(r"^(\s*\*\*第.{1,12}条(?:之.)?\*\*)", r"\1 ", line)
    return Paragraph(_inline(line), prominent=bool(_BOLD.fullmatch(line.strip())))


def _inline(text: str) -> str:
    text = _LINK.sub(_link, _BOLD.sub(lambda match: match[1] or match[2], text))
    return _ESCAPE.sub(r"\1", _ENTITY.sub(lambda match: html.unescape(match[0]), text))


def _link(match: re.Match[str]) -> str:
    is_image, words, address = match.groups()
    return "" if is_image else f"{words}（{address}）" if address.startswith("http") and address != words else words


def _pipe_table(lines: list[str], start: int) -> tuple[Table, int] | None:
    if "|" not in lines[start] or start + 1 == len(lines) or not _RULE.fullmatch(lines[start + 1].strip()[:2000]):
        return None
    end = start + 2
    while end < len(lines) and "|" in lines[end]:
        end += 1
    rows = [re.split(r"(?<!\\)\|", line.strip().removeprefix("|")) for line in [lines[start], *lines[start + 2 : end]]]
    return Table([[Cell(re.sub("<br ?/?>", "\n", _inline(text))) for text in row] for row in rows]), end


def _tab_table(lines: list[str], start: int) -> tuple[Table, int] | None:
    """Rows pasted from a spreadsheet or a web page: a filled header, then lines with as many tabs."""
    header = lines[start].split("\t")
    if len(header) < 2 or not all(0 < len(name.strip()) <= 20 for name in header):
        return None
    if re.match(r"第.{1,9}[条章节]|[（(]?[0-9一二三四五六七八九十]+[、.)）]|•|[问答QA][:：]", header[0].strip()):
        return None
    end = start + 1
    while end < len(lines) and lines[end].count("\t") == len(header) - 1:
        end += 1
    return (Table([list(map(Cell, line.split("\t"))) for line in lines[start:end]]), end) if end > start + 1 else None
