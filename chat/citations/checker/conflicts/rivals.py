"""A falsified sentence often resembles a second provision more than its own, so close seconds are compared too."""

from collections.abc import Iterator
from dataclasses import replace

from chat.citations.checker.clauses import SAME
from chat.citations.checker.conflicts import Objection, objections
from chat.citations.checker.pairs import Alignment, Pair
from chat.citations.checker.terms import HEAVY
from chat.citations.findings import Reason


def objections_of_rivals(alignment: Alignment) -> Iterator[Objection]:
    """Conflicts with a provision that fits the claim nearly as well, and has words of it that the chosen ones lack."""
    statement, candidates = alignment.statement, alignment.candidates
    if statement.circumstances:
        return
    aligned = {term for pair in alignment.pairs for term in pair.firm}
    plain = [term for term in statement.words if not term.figure and not term.is_actor]
    own = sum(term.weight for term in plain if term in aligned)
    missing = [term for term in plain if term.weight >= HEAVY and term not in aligned]
    for provision in dict.fromkeys(provision for term in missing for provision in candidates.holders(term)):
        held = sum(term.weight for term in plain if provision.vocabulary.score(term) >= SAME)
        if held >= max(2, own - 0.5) and provision not in alignment.provisions:
            rival = Alignment(statement, [Pair(clause, provision) for clause in statement.clauses], candidates)
            for objection in objections(rival):
                if objection.reason in (Reason.NUMBER, Reason.ACTOR, Reason.MODALITY):
                    yield objection if held > own else replace(objection, reason=Reason.UNCONFIRMED)
