"""From a file's paragraphs and tables to its title, dates and articles."""

import re

from knowledge.outline.attachments import Part, split_parts
from knowledge.outline.blocks import Block, Content, Paragraph, Table, text_of
from knowledge.outline.cleaning import clean, cleaned
from knowledge.outline.faqs import is_faq
from knowledge.outline.furniture import without_furniture
from knowledge.outline.numbering import find_runs, numbering_warnings, with_articles_apart
from knowledge.outline.provenance import describe, is_decree, is_history, signatures
from knowledge.outline.sections import outline_sections
from knowledge.outline.statutes import first_heading, outline_statute, rule_end
from knowledge.outline.structure import Outline, OutlinedArticle, UnreadableFile
from knowledge.outline.tables import as_paragraphs, table_articles, title_above
from knowledge.outline.titles import (
    closing_title,
    enacted_title,
    find_repeat,
    find_title,
    is_masthead,
    is_office,
    names_document,
)
from knowledge.outline.unwrapping import unwrapped

_CONSULTATION = re.compile(
    "(征求意见|送审|讨论|审议|草拟)稿|[（(][^（(]{0,6}草案[^）)]{0,8}[）)]|草案$|征求.{0,80}意见(建议)?的(公告|通知|通告|函)"
)
_ADDRESSEES = re.compile("[^。]{0,200}(?:各|有关|政府|单位|部门|机构|[局厅委办])[^。]{0,12}[：:]")
_COURTESY = re.compile(
    "(?:[^。]{0,200}(?:[印转]发|发)给?你[们单][^。]{0,60}[。！]?|[^。]{0,200}现予以?[印转]发[^。]{0,40}。|特此(?:通知|公告|通告|函告)[。！]?)"
)
_MOST_WARNINGS = 20


def outline_content(content: Content, fallback_title: str) -> Outline:
    outline = Outline("", [], warnings=list(content.warnings), scanned=content.scanned)
    blocks = cleaned(unwrapped(content.blocks) if content.is_wrapped else content.blocks)
    if blocks and all(isinstance(block, Table) and not _as_text(block) for block in blocks):
        _outline_sheets(outline, [block for block in blocks if isinstance(block, Table)])
    else:
        _outline_text(outline, blocks, clean(content.title_hint))
    outline.title = outline.title or clean(fallback_title) or "未命名文档"
    outline.consultation = outline.consultation or bool(_CONSULTATION.search(outline.title))
    outline.articles = [article for article in outline.articles if article.text]
    if not outline.articles:
        raise UnreadableFile("".join(["文件中没有找到正文。", *outline.warnings[:2], "请确认文件内容完整后重新上传。"]))
    return _fitted(outline)


def _as_text(table: Table) -> list[Block] | None:
    return None if is_faq(table) else as_paragraphs(table)


def _outline_sheets(outline: Outline, sheets: list[Table]) -> None:
    outline.title = title_above(sheets[0])
    for sheet in sheets:
        sheet_name = "" if re.fullmatch(r"(?i)(sheet|工作表) ?\d*", sheet.name) else sheet.name
        articles = table_articles(sheet, title_above(sheet) or sheet_name or "表格", outline.warnings)
        for article in articles:
            article.chapter = article.chapter or (sheet_name if len(sheets) > 1 else "")
        outline.articles += articles


def _outline_text(outline: Outline, blocks: list[Block], hint: str) -> None:
    blocks, card = without_furniture(blocks)
    blocks = [piece for block in blocks for piece in (isinstance(block, Table) and _as_text(block)) or [block]]
    blocks = with_articles_apart(blocks)
    hint = next((value for label, value in card.items() if label.endswith(("标题", "名称")) and value), hint)
    found = find_title(blocks, hint)
    title = found.text if found else re.split(r"_|\s[-|–—]\s|[|｜]|(?<=[^0-9a-zA-Z])-", hint)[0].strip()
    outline.title = enacted_title(blocks[found.end :] if found else blocks, title)
    outline.consultation = bool(_CONSULTATION.search(title))
    describe(outline, blocks, card, title)
    if found:
        blocks = [block for block in blocks[: found.start] if re.search("[。，]", text_of(block))] + blocks[found.end :]
    signed = signatures(blocks)
    has_rule = False
    for part in split_parts([block for index, block in enumerate(blocks) if index not in signed]):
        has_rule = _outline_part(outline, part, has_rule)


def _outline_part(outline: Outline, part: Part, has_rule: bool) -> bool:
    """Adds the part's articles. Only a file's first rule has bare 第X条 clauses; later ones carry their names."""
    runs = find_runs(part.blocks)
    starts = [first_heading(part.blocks, min(run)) for run in runs]
    preface = _substance(part.blocks[: starts[0]] if runs else part.blocks, outline.title, bool(runs))
    name = "" if part.name.partition(" ")[2] == outline.title else part.name
    outline.articles += (
        outline_sections(preface, name, outline.warnings) if not runs else _preface(preface, name, outline)
    )
    for number, run in enumerate(runs):
        end, next_name = len(part.blocks), ""
        if number + 1 < len(runs):
            end = starts[number + 1]
            if title := closing_title(part.blocks[max(run) + 1 : end]):
                end, next_name = max(run) + 1 + title.start, title.text
        else:
            end = rule_end(part.blocks, max(run))
        outline.warnings += numbering_warnings(run)
        articles = outline_statute(part.blocks, range(starts[number], end), run, outline.warnings)
        if has_rule:
            name = name or "附件"
            outline.warnings.append(f"文件中还有另一组从头编号的条文（{name}），建议分成单独的文件导入。")
            for article in articles:
                article.clause = f"{name} {article.clause}"
        outline.articles += articles
        has_rule, name = True, next_name
    if runs and (rest := part.blocks[end:]) and names_document(heading := text_of(rest[0])):
        outline.articles += outline_sections(rest[1:], heading, outline.warnings)
    return has_rule


def _preface(blocks: list[Block], name: str, outline: Outline) -> list[OutlinedArticle]:
    articles = outline_sections(blocks, name, outline.warnings)
    for article in articles:
        article.clause = re.sub("^(正文|概述)", "前言", article.clause)
    return articles


def _substance(blocks: list[Block], title: str, above_rule: bool) -> list[Block]:
    """The blocks without the formulas that open and hand on a document."""
    for _ in range(3):
        if repeat := find_repeat(blocks[:400], title) or (above_rule and closing_title(blocks)):
            if repeat.start > 12 and not above_rule:
                break
            blocks = blocks[: repeat.start] + blocks[repeat.end :]
    kept: list[Block] = []
    for block in blocks:
        text = text_of(block)
        opening = not kept or above_rule
        if opening and (is_masthead(text) or is_office(text) or is_history(text) or is_decree(text)):
            continue
        if (
            not kept
            and _ADDRESSEES.fullmatch(text)
            and not re.search("如下|下列|以下|包括", text)
            and ("各" in text or is_office(text[:-1]))
        ):
            continue
        if not (len(text) < 300 and _COURTESY.fullmatch(text)):
            kept.append(block)
    has_sentence = any(not isinstance(block, Paragraph) or re.search("[。；，]", block.text) for block in kept)
    return kept if has_sentence or not above_rule else []


def _fitted(outline: Outline) -> Outline:
    """Cuts names to the columns that store them."""
    outline.title, outline.number, outline.issuer = outline.title[:500], outline.number[:200], outline.issuer[:300]
    for article in outline.articles:
        if len(article.clause) > 500:
            article.text = f"{article.clause}\n{article.text}"
        article.clause, article.chapter, article.section = (
            article.clause[:500],
            article.chapter[:300],
            article.section[:300],
        )
    warnings = list(dict.fromkeys(map(clean, outline.warnings)))
    more = len(warnings) - _MOST_WARNINGS
    outline.warnings = warnings[:_MOST_WARNINGS] + ([f"另有{more}条提示未列出。"] if more > 0 else [])
    return outline
