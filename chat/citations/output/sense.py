"""Keeps an answer making sense where parts of it were left out, and each inference beside its rule."""

from collections.abc import Sequence
from dataclasses import replace

from chat.citations import words
from chat.citations.findings import Finding, Reason, Verdict
from chat.citations.output.checklists import Checked
from chat.citations.output.excerpts import Excerpt
from chat.citations.reply.statements import Statement

LEFT_OUT = "（有的内容未能核实，已略去，请向办理机构确认。）"
PROVISO_LEFT_OUT = "（此处还有一项限制未能核实，已略去，请向办理机构确认。）"


class Sense:
    def __init__(self) -> None:
        self._owed: dict[Excerpt, bool] = {}
        self.has_gap = False  # something was left out with nothing in its place
        self._follows_loss = False
        self._is_in_doubt = False

    def lose(self, finding: Finding) -> None:
        self._follows_loss = True
        self._is_in_doubt |= finding.is_inference and finding.verdict is Verdict.CONFLICT

    def undermines(self, statement: Statement, finding: Finding) -> bool:
        """Whether an unchecked inference is drawn from something that was refused."""
        is_drawn_from_loss = self._follows_loss and words.CONNECTIVE.match(statement.wording.plain)
        return finding.reason is Reason.UNCHECKED and bool(is_drawn_from_loss or self._is_in_doubt)

    def carry_on(self, step: Checked) -> Checked:
        """The step without an opening 所以 or 但是, if what that pointed to is gone."""
        follows_loss, self._follows_loss = self._follows_loss, False
        wording = step.statement.wording
        link = words.CONNECTIVE.match(wording.plain) if follows_loss and not wording.cells else None
        if not link or link.end() == len(wording.plain):
            return step
        return replace(step, statement=replace(step.statement, wording=wording.after(link.end())))

    def owe(self, rules: Sequence[Excerpt], exactly: bool) -> None:
        """A refuted inference needs these very words in its place. One that is shown needs its passage cited."""
        for rule in rules:
            self._owed[rule] = exactly or self._owed.get(rule, False)

    def settle(self, cited: set[Excerpt]) -> list[Excerpt]:
        """The rules that are owed and that the answer has not given."""
        owed, self._owed = self._owed, {}
        sources = {excerpt.evidence.source for excerpt in cited} if owed else set()
        return [
            rule
            for rule, exactly in owed.items()
            if (rule not in cited if exactly else rule.evidence.source not in sources)
        ]
