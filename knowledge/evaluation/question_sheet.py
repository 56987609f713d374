"""An operator's sheet of questions, each with the articles that should be found."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from knowledge.models import Article, Document
from knowledge.outline.structure import UnreadableFile
from knowledge.readers.decoding import decode
from knowledge.readers.workbooks import workbook_rows
from knowledge.search.index.standing import read_title
from knowledge.text.clause_numbers import clause_number
from knowledge.text.spelling import normalize

HEADERS = [
    {"问题", "提问", "question"},
    {"文档", "文件", "标题", "文档标题", "文件名称", "document"},
    {"条款", "条款号", "条文", "小标题", "clause"},
]
_WORKBOOK = (b"PK", b"\xd0\xcf\x11\xe0")


def expected_articles(path: Path, knowledge_base_ids: Sequence[int]) -> dict[str, list[set[int]]]:
    """By question, a set of article ids for each thing to find. A question with no document should be refused."""
    documents = list(Document.objects.in_force().filter(knowledge_base__in=knowledge_base_ids))
    expected: dict[str, list[set[int]]] = {}
    problems, question = [], ""
    for line, (asked, title, clauses) in _rows(path.read_bytes()):
        # Merged cells leave the question on the first of its rows.
        question = asked or question
        try:
            if not question or (clauses and not title):
                raise UnreadableFile("缺少文档标题" if question else "缺少问题")
            expected.setdefault(question, []).extend(_articles(documents, title, clauses) if title else [])
        except UnreadableFile as error:
            problems.append(f"第 {line} 行：{error}")
    if problems or not expected:
        raise UnreadableFile("\n".join(problems) or "表格里没有问题。")
    return expected


def _rows(data: bytes) -> list[tuple[int, list[str]]]:
    for table in _tables(data):
        for start, row in enumerate(table, 1):
            names = [normalize(cell).strip() for cell in row]
            columns = [next((at for at, name in enumerate(names) if name in known), None) for known in HEADERS]
            if None not in columns[:2]:
                picked = ([dict(enumerate(row)).get(at, "").strip() for at in columns] for row in table[start:])  # type: ignore[arg-type]
                return [(line, cells) for line, cells in enumerate(picked, start + 1) if any(cells)]
    raise UnreadableFile("没有找到表头。表格要有“问题”和“文档”两列，还可以有“条款”列。")


def _tables(data: bytes) -> list[list[list[str]]]:
    if data.startswith(_WORKBOOK):
        return workbook_rows(data)
    try:
        return [list(csv.reader(io.StringIO(decode(data)), delimiter=mark)) for mark in ",\t;，"]
    except csv.Error as error:
        raise UnreadableFile("无法读取表格，请另存为 .xlsx 或 .csv。") from error


def _articles(documents: list[Document], title: str, clauses: str) -> list[set[int]]:
    name = read_title(title).names[:1]
    named = [document for document in documents if document.title == title] or [
        document for document in documents if name and read_title(document.title).names[:1] == name
    ]
    if not named:
        raise UnreadableFile(f"知识库里没有现行有效的《{title.strip('《》')}》")
    by_clause: dict[object, set[int]] = {}
    for pk, clause in Article.objects.filter(document__in=named).values_list("pk", "clause"):
        by_clause.setdefault(_key(clause), set()).add(pk)
    if not clauses:
        return [set().union(*by_clause.values())]
    wanted = [clauses] if normalize(clauses) in by_clause else list(filter(None, re.split(r"[、,，;；\n]\s*", clauses)))
    if absent := [clause for clause in wanted if _key(clause) not in by_clause]:
        raise UnreadableFile(f"《{named[0].title}》没有“{'、'.join(absent)}”")
    return [by_clause[_key(clause)] for clause in wanted]


def _key(clause: str) -> object:
    plain = normalize(clause).strip()
    return clause_number(plain) or clause_number(f"第{plain}条") or plain
