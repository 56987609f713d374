"""One reason not to call a claim supported."""

from dataclasses import dataclass

from chat.citations.checker.clauses import Clause
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.provisions import Provision
from chat.citations.checker.terms import Term
from chat.citations.findings import Reason


@dataclass(frozen=True)
class Objection:
    reason: Reason  # UNCONFIRMED where the source is merely silent
    pair: Pair
    detail: str


def differs(reason: Reason, pair: Pair, alignment: Alignment, said: Term | Clause, source: Term | Clause) -> Objection:
    return Objection(
        reason, pair, f"回答说“{alignment.statement.quote(said)}”，原文是“{quote(pair.provision, source)}”"
    )


def unfounded(pair: Pair, alignment: Alignment, said: Term | Clause) -> Objection:
    return Objection(Reason.UNCONFIRMED, pair, f"原文的这一处没有提到“{alignment.statement.quote(said)}”")


def quote(provision: Provision, part: Term | Clause) -> str:
    passage = provision.source.passage
    if any(part is clause or part in clause.terms for clause in provision.stated):
        return passage.text[part.start : part.end]
    return f"{passage.clause} {passage.text[provision.start : provision.end]}".strip()
