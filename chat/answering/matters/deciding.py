"""From a shortlist, the finder's or the model's, to an item or a menu. It never asks the same thing twice running."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from chat.answering.choosing import Action
from chat.answering.matters.menus import MOST_OPTIONS, STILL_UNSURE, matter_menu, option_for, question_menu
from chat.answering.matters.subject import Subject
from chat.answering.matters.words import is_bare
from chat.models.memory import Asking, Memory, Menu
from knowledge.items.finding import Candidate, Certainty, Matter

FROM_DOCUMENTS = 2


@dataclass(frozen=True)
class Shortlist:
    action: Action
    candidates: Sequence[Candidate]
    is_vague: bool = False


def local_shortlist(matter: Matter, memory: Memory) -> Shortlist:
    best = matter.menu
    if matter.certainty is Certainty.VAGUE:
        return Shortlist(Action.ASK, best, is_vague=True)
    # Among namesakes, the citizen has picked one already.
    current = [each for each in best if each.name == best[0].name and set(each.item_ids) & set(memory.matter.item_ids)]
    if current or matter.certainty is Certainty.SURE:
        return Shortlist(Action.ANSWER, current or best[:1])
    return Shortlist(Action.ASK, best)


def decide(subject: Subject, shortlist: Shortlist) -> Subject:
    request, candidates, waiting = subject.request, shortlist.candidates, subject.open_menu
    if waiting and is_bare(request) and (waiting.asking is Asking.ANYTHING or _overlap(waiting, candidates)):
        request = replace(request, fields=waiting.request.fields)
    if shortlist.action is Action.NONE:
        return replace(subject, related=tuple(option_for(each, request) for each in candidates))
    if shortlist.action is Action.ANSWER:
        first, *others = candidates
        offers = (*(option_for(each, request) for each in others), *subject.others)
        return replace(subject, request=replace(request, item_ids=first.item_ids), others=offers[:MOST_OPTIONS])
    if waiting and _asks_the_same(waiting, shortlist):
        return replace(subject, dead_end=STILL_UNSURE, picked_from=_asking_for(request.fields, waiting))
    if not shortlist.is_vague:
        return replace(subject, menu=matter_menu(Asking.MATTER, request, candidates))
    menu = matter_menu(Asking.ANYTHING, request, candidates)
    # They may as well mean a matter that only the other documents cover.
    documents = question_menu(request, subject.retrieval.choices[:FROM_DOCUMENTS] if subject.retrieval else []).options
    return replace(subject, menu=replace(menu, options=(*menu.options[: MOST_OPTIONS - len(documents)], *documents)))


def _asking_for(fields: tuple[str, ...], menu: Menu) -> Menu:
    """有啥条件 after a menu settles no matter, but says what a pick should answer."""
    if not fields:
        return menu
    options = tuple(replace(each, request=replace(each.request, fields=fields)) for each in menu.options)
    return replace(menu, request=replace(menu.request, fields=fields), options=options)


def _overlap(menu: Menu, candidates: Sequence[Candidate]) -> bool:
    offered = {*menu.request.item_ids, *(pk for option in menu.options for pk in option.request.item_ids)}
    return any(offered.intersection(each.item_ids) for each in candidates)


def _asks_the_same(waiting: Menu, shortlist: Shortlist) -> bool:
    """After 我要办证, to ask which kind of 护照 is a step forward."""
    if waiting.asking is Asking.REGION:
        return False
    return shortlist.is_vague or (waiting.asking is Asking.MATTER and _overlap(waiting, shortlist.candidates))
