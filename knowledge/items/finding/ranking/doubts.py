"""Reasons to ask, or not to, whatever the odds."""

from collections.abc import Sequence

from knowledge.items.fields import Field
from knowledge.items.finding.ranking.index import HELD, Index
from knowledge.items.finding.reading.facets import ACTION, APPLICANT, GROUPS, SERVICE, Facet
from knowledge.items.finding.reading.mentions import Mention, is_brought, subjects_in
from knowledge.items.finding.reading.message import SLIGHT, Reading
from knowledge.items.finding.word_lists import kinds, wording
from knowledge.search.question.matter import is_paper

ALL = 0.8
# The weight of a name that is its subject and little else.
GENERAL = 2.0


def is_doubtful(reading: Reading, index: Index, best: int, rivals: Sequence[int]) -> bool:
    if _is_another_subject(reading, index, best) or _is_another_action(reading, index, best):
        return True
    if _is_another_kind(reading, index, best, rivals) or _is_no_benefit(reading, index, best):
        return True
    return any(_is_left_open(reading, index, best, rival) for rival in rivals)


def is_unlikely(reading: Reading, index: Index, row: int) -> bool:
    """Whether it is little reason for a menu, because a short message seems to want something else."""
    if reading.is_story:
        return False
    own = index.families.facets_of(row)
    only_informs = any(facet.online for facet in own) and SERVICE not in reading.groups
    if only_informs and (Field.MATERIALS in reading.fields or "申请" in reading.text):
        return True
    wanted = {facet: 1.0 for facet in reading.facets if facet.group == ACTION and facet.only_if_asked}
    # 办理护照 may well cover a lost one, but 驾驶证增加准驾车型 does not.
    if wanted and not index.families.serving(wanted)[row] and index.heads.total[row] + index.tails.total[row] > GENERAL:
        return True
    return _is_another_subject(reading, index, row) or _is_another_kind(reading, index, row)


def is_absent(reading: Reading, index: Index) -> bool:
    """Whether a short message ends on a subject that no item has: 租房提取公积金 is no reason to offer 公租房."""
    last = _last_subject(reading)
    if not last or not last.listed or is_brought(last, reading.text):
        return False
    return bool(index.naming([last]).max() < HELD)


def is_one_of_many(reading: Reading, index: Index, row: int) -> bool:
    """我要办公证 says little of any one name, yet all that it says is in this one."""
    weight = sum(each.weight for each in reading.mentions)
    if (
        not weight
        or not (reading.subjects or reading.facets)
        or index.accounting_for(reading.mentions)[row] < ALL * weight
    ):
        return False
    special = {facet for facet in reading.facets if not facet.usual}
    services = {facet for facet in index.families.facets_of(row) if facet.group == SERVICE}
    return special <= index.families.facets_of(row) and services <= special


def _is_another_subject(reading: Reading, index: Index, best: int) -> bool:
    """结婚能休几天婚假 is about the subject that it names last."""
    if not (last := _last_subject(reading)):
        return False
    if is_paper(last.typed) and not is_brought(last, reading.text):
        return not _is_about_the_paper(last, reading, index, best)
    return not index.knows(best, last)


def _last_subject(reading: Reading) -> Mention | None:
    subjects = [] if reading.is_story else reading.subjects
    return max(subjects, key=lambda each: reading.text.rfind(each.typed) + len(each.typed), default=None)


def _is_no_benefit(reading: Reading, index: Index, row: int) -> bool:
    """租房补贴 is not 公租房."""
    benefits = [each for each in reading.mentions if each.typed in wording("benefits")]
    return bool(benefits) and not reading.is_story and not any(index.knows(row, each) for each in benefits)


def _is_about_the_paper(paper: Mention, reading: Reading, index: Index, row: int) -> bool:
    """身份证 is not the matter of an item that has it among its materials, nor of one for 永久居留身份证."""
    longer = [each for each in subjects_in(index.names[row]) if paper.typed in each and each not in paper.meanings]
    if any(each.index(paper.typed) for each in longer) and not any(
        index.naming([other])[row] >= HELD for other in reading.things if other is not paper and other.listed
    ):
        return False
    return bool(index.naming([paper])[row] >= HELD) or (len(reading.subjects) > 1 and index.knows(row, paper))


def _is_another_kind(reading: Reading, index: Index, row: int, rivals: Sequence[int] = ()) -> bool:
    """Whether the message names another kind than the item's, or none while a rival is for another."""
    words = " ".join([reading.text, *(next(iter(each.meanings), "") for each in reading.mentions)])
    for group in kinds():
        if not (own := _kinds_in(index.names[row], group)):
            continue
        said = _kinds_in(words, group)
        if said and own.isdisjoint(said) and not reading.is_story:
            return True
        others = [rival for rival in rivals if _kinds_in(index.names[rival], group) - own]
        if not said and others:
            fit = index.accounting_for(reading.mentions)
            if fit[others].max() + SLIGHT >= fit[row]:
                return True
    return False


def _kinds_in(text: str, group: Sequence[Sequence[str]]) -> set[int]:
    return {number for number, words in enumerate(group) if any(word in text for word in words)}


def _is_another_action(reading: Reading, index: Index, best: int) -> bool:
    """护照丢了 is not about 补发护照进度查询, nor 结婚证丢了 about 结婚登记."""
    own = index.families.facets_of(best)
    for group in GROUPS:
        said = {facet: 1.0 for facet in reading.facets if facet.group == group}
        if index.families.serving(said)[best]:
            continue
        # A story is full of things that happened.
        wanted = group == ACTION and any(facet.only_if_asked for facet in said) and not reading.is_story
        if wanted or _needs_asking({facet for facet in own if facet.group == group}):
            return True
    return False


def _needs_asking(facets: set[Facet]) -> bool:
    """首次、延期、补发居留证件 serves the usual case too."""
    return any(facet.only_if_asked for facet in facets) and not any(facet.usual for facet in facets)


def _is_left_open(reading: Reading, index: Index, best: int, rival: int) -> bool:
    """Whether two of a family differ only in what the citizen has not said: 申领 or 补领, a person or a company."""
    if rival not in index.families.of(best):
        return False
    fit = index.accounting_for(reading.mentions)
    if fit[best] > fit[rival] + SLIGHT:
        return False
    own = index.families.facets_of(best)
    groups = {facet.group for facet in own ^ index.families.facets_of(rival)}
    if groups == {ACTION} and ACTION not in reading.groups:
        return not reading.applies or any(facet.group == ACTION and not facet.usual for facet in own)
    return APPLICANT in groups - reading.groups and any(facet.group == APPLICANT for facet in own)
