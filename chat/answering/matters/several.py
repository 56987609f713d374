"""Notices a message that asks about more than one matter."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from chat.answering.matters.picking import fields_in
from chat.answering.matters.words import pattern, plain
from knowledge.items.finding import Certainty, Matter
from knowledge.search.question.aspects import read_aspects
from knowledge.search.question.query import read_query

MOST_PARTS = 6
LONGEST_LIST_OF_MATTERS = 60
FOUND = {Certainty.SURE, Certainty.SEVERAL}


@dataclass(frozen=True)
class Part:
    text: str
    matter: Matter


def separate_matters(text: str, whole: Matter, find: Callable[[str], Matter | None]) -> list[Part]:
    """One part for each matter, those in the catalogue first. Empty if the message is about one."""
    questions = [part.strip() for part in pattern("between_questions").split(text) if pattern("asking").search(part)]
    if len(questions) > 1:
        parts = _joined(_parts(questions, find))
    else:
        parts = _parts(_listed(text, whole), find)
        # A fragment has lost some of its words, so it must not turn "nothing fits" into a guess.
        is_sound = whole.certainty in FOUND or any(part.matter.certainty is Certainty.SURE for part in parts)
        parts = parts if is_sound and all(map(_stands_alone, parts)) else []
    distinct: list[Part] = []
    for part in sorted(parts, key=lambda part: part.matter.certainty not in FOUND):
        if not any(_are_one(part, other) for other in distinct):
            distinct.append(part)
    return distinct if len(distinct) > 1 and distinct[0].matter.certainty in FOUND else []


def _listed(text: str, whole: Matter) -> list[str]:
    """护照和驾驶证要什么材料, as a question about each. Many an item has 和 or 、 in its own name."""
    if len(text) > LONGEST_LIST_OF_MATTERS or not pattern("between_matters").search(text):
        return []
    names = [each.name for each in whole.candidates if plain(each.name) in plain(text)]
    matters = pattern("between_matters").split(read_aspects(text).matter)
    if len(matters) < 2 or any(pattern("between_matters").search(name) for name in names):
        return []
    fields = "、".join(fields_in(text))
    matters = [pattern("both").sub("", matter).strip(" ,，?？。") for matter in matters]
    return [f"{matter}的{fields}" if fields else matter for matter in matters if matter]


def _parts(texts: list[str], find: Callable[[str], Matter | None]) -> list[Part]:
    return [Part(text, matter) for text in texts[:MOST_PARTS] if (matter := find(text))]


def _joined(parts: list[Part]) -> list[Part]:
    """A question with no matter of its own, such as 要多久, asks for fields of the one before it."""
    joined: list[Part] = []
    for part in parts:
        if joined and (not _stands_alone(part) or _are_one(part, joined[-1])):
            last = joined.pop()
            fields = tuple(dict.fromkeys([*last.matter.fields, *part.matter.fields]))
            joined.append(Part(last.text + part.text, replace(last.matter, fields=fields)))
        elif _stands_alone(part):
            joined.append(part)
    return joined


def _stands_alone(part: Part) -> bool:
    """Whether it names a matter, in the catalogue or not."""
    if part.matter.certainty is not Certainty.NONE:
        return part.matter.certainty in FOUND
    concepts = read_query(read_aspects(part.text).matter, {}).concepts
    return any(concept.subject for concept in concepts) or bool(pattern("errand").search(part.text))


def _are_one(part: Part, other: Part) -> bool:
    """A part that is unsure among several, such as 补办要多久, goes with any of them."""
    likely = [
        {each.item_ids for each in matter.candidates[: 1 if matter.certainty is Certainty.SURE else 5]}
        for matter in (part.matter, other.matter)
    ]
    return part.matter.certainty in FOUND and bool(likely[0] & likely[1])
