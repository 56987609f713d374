"""One claim in, one finding out."""

import re
from collections.abc import Sequence

import cn2an

from chat.citations.findings import Evidence, Finding, Passage, Reason, Verdict

FIGURE = re.compile(r"([\d一二两三四五六七八九十百千万]+)个?(工作日|日|天|月|年|元)")


def _pairs(text: str) -> set[str]:
    letters = re.sub(r"\W", "", text.lower())
    return {letters[i : i + 2] for i in range(len(letters) - 1)}


def _figures(text: str) -> set[tuple[str, str]]:
    return {(cn2an.transform(value), unit.replace("天", "日")) for value, unit in FIGURE.findall(text)}


class Checker:
    def __init__(self, passages: Sequence[Passage], question: str = "") -> None:
        self._question = question
        self._sentences = [
            (Evidence(number, *match.span()), match[0], _pairs(match[0]))
            for number, passage in enumerate(passages, 1)
            for match in re.finditer(r"[^。\n]+", passage.text)
        ]

    def check(self, text: str, lead_in: str = "", hints: Sequence[int] = ()) -> Finding:
        pairs, figures = _pairs(text), _figures(text) - _figures(self._question)
        best = max(self._sentences, key=lambda s: (len(s[2] & pairs), s[0].source in hints), default=None)
        share = len(best[2] & pairs) / len(pairs) if best and pairs else 0.0
        if best is None or share < 0.3:
            return Finding(Verdict.UNSUPPORTED, Reason.INVENTED_FIGURE if figures else Reason.NO_BASIS)
        evidence, source, _ = best
        if figures - _figures(source):
            return Finding(Verdict.CONFLICT, Reason.NUMBER, (evidence,), "回答里的数字与原文不同")
        if text.strip("。") in source:
            return Finding(Verdict.SUPPORTED, Reason.QUOTATION, (evidence,))
        if share >= 0.6:
            return Finding(Verdict.SUPPORTED, Reason.REWORDING, (evidence,))
        return Finding(Verdict.UNSUPPORTED, Reason.UNCONFIRMED, (evidence,))
