"""A table of questions and answers, as one article for each question."""

import re

from knowledge.outline.blocks import Cell, Table, distinct
from knowledge.outline.cleaning import squeeze
from knowledge.outline.faq_scopes import UnreadLimits, scope_of
from knowledge.outline.structure import OutlinedArticle, Scope
from knowledge.outline.unwrapping import one_line
from knowledge.outline.words import any_of

Columns = dict[str, list[int]]

_COLUMNS = {
    kind: re.compile(
        rf"\*?{any_of(f'{kind}_columns')}[0-9一二三四五六七八九十]*(?:[（(].*[）)])?[*:：]?", re.IGNORECASE
    )
    for kind in ("question", "answer", "phrasing", "category", "status", "serial", "region", "start", "end")
}
_DISABLED = re.compile(any_of("disabled_states"), re.IGNORECASE)


def is_faq_header(names: list[str]) -> bool:
    return all(any(_COLUMNS[kind].fullmatch(squeeze(name)) for name in names) for kind in ("question", "answer"))


def is_faq(table: Table) -> bool:
    return _find_columns(table.rows) is not None


def split_phrasings(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[\n|｜;；]|##|(?<=[？?])[,，、/]?", text) if part.strip()]


def faq_entries(table: Table, warnings: list[str]) -> list[OutlinedArticle] | None:
    found = _find_columns(table.rows)
    if found is None:
        return None
    top, columns = found
    known = {index for places in columns.values() for index in places}
    header = table.rows[top - 1] if top else []
    extras = {
        index: cell.text for index, cell in enumerate(header) if index not in known and _is_for_citizens(cell.text)
    }
    entries: dict[tuple[Cell, Scope, tuple[tuple[str, str], ...]], OutlinedArticle] = {}
    answers: set[Cell] = set()
    incomplete: list[str] = []
    disabled = 0
    limits = UnreadLimits()
    for row in table.rows[top:]:
        cells = {kind: [row[i] for i in places if i < len(row) and row[i].text] for kind, places in columns.items()}
        if is_faq_header([cell.text for cell in row]):
            continue
        if not (cells["question"] and cells["answer"]) or len(distinct(row)) == 1:
            incomplete.append(one_line((cells["question"] or distinct(row))[0].text)[:30])
        elif any(_DISABLED.fullmatch(cell.text) for cell in cells["status"]):
            disabled += 1
        else:
            question = cells["question"][0]
            scope, unclear = _scope(cells)
            key = (question, scope, tuple(unclear.items()))
            lines = [cell.text for cell in cells["answer"] if key not in entries or cell not in answers]
            lines += [
                f"{name}：{row[index].text}" for index, name in extras.items() if index < len(row) and row[index].text
            ]
            answers.update(cells["answer"])
            # A question merged over several rows is one entry.
            chapter = one_line(cells["category"][0].text) if cells["category"] else ""
            entry = entries.setdefault(key, OutlinedArticle(one_line(question.text), "", chapter, scope=scope))
            entry.text = "\n".join(filter(None, [entry.text, *lines]))
            entry.phrasings += dict.fromkeys(part for cell in cells["phrasing"] for part in split_phrasings(cell.text))
    for (*_, unclear_lines), entry in entries.items():
        for line, cause in unclear_lines:
            entry.text += f"\n{line}"
            limits.add(entry.clause, cause)
    warnings += limits.warnings()
    if incomplete:
        warnings.append(f"有{len(incomplete)}行缺少问题或答案，没有导入，例如“{incomplete[0]}”。")
    if disabled:
        warnings.append(f"有{disabled}条问答的状态为停用，没有导入。")
    if unread := [cell.text for i, cell in enumerate(header) if i not in known | extras.keys() and cell.text]:
        warnings.append(
            f"问答表的“{'、'.join(dict.fromkeys(unread))[:100]}”列没有导入。需要让群众看到的内容请写进答案。"
        )
    return list(entries.values())


def _scope(cells: dict[str, list[Cell]]) -> tuple[Scope, dict[str, str]]:
    start, end = (cells[kind][0].text if cells[kind] else "" for kind in ("start", "end"))
    return scope_of("/".join(cell.text for cell in cells["region"]), start, end)


def _is_for_citizens(column: str) -> bool:
    """Other columns, such as 录入人 or 备注, may be for staff alone."""
    return bool(re.fullmatch(f"{any_of('guide_fields')}|依据", squeeze(column)))


def _find_columns(rows: list[list[Cell]]) -> tuple[int, Columns] | None:
    """The first row of entries, and the places of each kind of column."""
    for index, row in enumerate(rows[:20]):
        if is_faq_header([cell.text for cell in row]):
            firsts = [(i, squeeze(cell.text)) for i, cell in enumerate(row) if row[i - 1 : i] != [cell]]
            columns = {kind: [i for i, name in firsts if pattern.fullmatch(name)] for kind, pattern in _COLUMNS.items()}
            columns["phrasing"] += columns["question"][1:]
            return index + 1, columns | {"question": columns["question"][:1]}
    asked = [len(row) == 2 and row[0].text.endswith(("？", "?")) for row in rows]
    if sum(asked) * 2 > len(rows):
        has_header = not asked[0] and all(len(cell.text) <= 6 for cell in rows[0])
        return int(has_header), {kind: [] for kind in _COLUMNS} | {"question": [0], "answer": [1]}
    return None
