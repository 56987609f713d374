"""Tells words that state nothing, and so need no check, from words that only look that way."""

import re
from collections.abc import Iterable

from chat.citations import words
from knowledge.text.spelling import squeeze
from knowledge.text.titles import QUOTED_TITLE

# In Chinese characters or, roughly, English syllables.
_LONGEST_NAME = 6
_LONGEST_LABEL = 30
_LONGEST_LEAD_IN = 45
_PICTURES = re.compile(r"[\u2600-\u27bf\u2b50\ufe0f\U0001f300-\U0001faff]+")
_CLAUSE_BREAK = re.compile(r"[，,；;。！!~～]")


def _length(text: str) -> int:
    return (len(text.encode()) + 2) // 3


def _clauses(text: str) -> list[str]:
    return [clause.strip() for clause in _CLAUSE_BREAK.split(text) if squeeze(clause)]


def states_rule(text: str) -> bool:
    text = QUOTED_TITLE.sub("", text)
    return bool(words.FIGURE.search(text) or words.RULE.search(text))


def is_courtesy(text: str) -> bool:
    return not states_rule(text) and all(
        words.COURTESY.fullmatch(clause) for clause in _clauses(_PICTURES.sub("，", text))
    )


def is_question(text: str, stop: str) -> bool:
    """A question and nothing else: no statement leads up to it."""
    if not stop.endswith(("？", "?")) or states_rule(text):
        return False
    *opening, last = _clauses(text)
    is_choice = len(opening) == 1 and last.startswith(("还是", "or "))
    return is_choice or all(_frames(clause) or clause == "请问" for clause in opening)


def names_topic(text: str) -> bool:
    return is_label(text) and words.TOPIC.search(text) is not None


def is_label(text: str) -> bool:
    """A heading, a column's title or the words before a colon, that only name a subject."""
    text = re.sub(r"^(?:第.{1,2}步|步骤.{1,2}|step \d)[：:] ?", "", QUOTED_TITLE.sub("", text), flags=re.IGNORECASE)
    if _length(text) > _LONGEST_LABEL or len(_clauses(text)) > 1 or words.FIGURE.search(text):
        return False
    if words.RULE.search(text) or words.QUANTIFIER.search(text):
        return "的" in text[-5:] and words.CASES.search(text) is not None  # such as 不予受理的情形
    text = re.sub(r"[(（][^()（）]{1,4}[)）]$|^\W*(?:\w{1,2}[、.] ?)?|\W+$|不动产|不同", "", text)
    is_topic = words.TOPIC.search(text) is not None
    if words.INTERROGATIVE.search(text) or (is_topic and ("的" in text[-5:] or _length(text) <= 4)):
        return True
    return (is_topic or _length(text) <= _LONGEST_NAME) and not _asserts(text)


def is_column_title(text: str) -> bool:
    return is_label(text) or not (states_rule(text) or _asserts(text))


def _asserts(text: str) -> bool:
    return bool(words.ASSERTION.search(text) or words.OFFICE.search(text))


def only_introduces(text: str) -> bool:
    """A lead-in whose facts are all in what follows it."""
    *opening, last = _clauses(QUOTED_TITLE.sub("某", text)) or [""]
    if not all(_frames(clause) for clause in opening):
        return False
    announces = words.POINTER.search(last) or re.search("(?:需要?|包括|提交|提供|携带|准备|是|有|为)$", last)
    if announces and _length(last) <= _LONGEST_LEAD_IN:
        has_rule = states_rule(re.sub("应当|必须|须|must|shall", "", last))
        return not (has_rule or words.QUANTIFIER.search(last) or words.OFFICE.search(last))
    return is_label(last)


def is_signpost(text: str) -> bool:
    """A lead-in such as 具体如下, which could not be wrong."""
    return names_topic(text) or (text.endswith("如下") and only_introduces(text) and is_label(_clauses(text)[-1][:-2]))


def offers_app(text: str) -> bool:
    """Words such as 您可以试试, before an app's marker."""
    return _length(text) <= _LONGEST_LABEL and not (states_rule(text) or words.OFFICE.search(text))


def refers_to_app(text: str, names: Iterable[str]) -> bool:
    """A sentence that sends the reader on to an app, and says nothing else."""
    for name in names:
        text = text.replace(name, "")
    if states_rule(text) or words.OFFICE.search(text):
        return False
    *opening, last = _clauses(text) or [""]
    return bool(words.HANDOVER.fullmatch(last)) and all(words.WISH.fullmatch(c) or _frames(c) for c in opening)


def _frames(clause: str) -> bool:
    if states_rule(clause) or (_asserts(clause) and not clause.endswith(("的", "时"))):
        return False
    return bool(words.FRAMING.fullmatch(clause) or words.COURTESY.fullmatch(clause))
