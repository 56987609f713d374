"""What speaks for and against each entry. No measure depends on the size of the catalogue."""

import numpy as np

from knowledge.items.fields import Field
from knowledge.items.finding.ranking.index import Index
from knowledge.items.finding.ranking.postings import Column
from knowledge.items.finding.reading.facets import ACTION, GROUPS, SERVICE, all_facets
from knowledge.items.finding.reading.message import Reading

Evidence = dict[str, Column]
FACET_WORD, SUBJECT_IN_DETAILS = 0.8, 0.3
SHORT = 20


def evidence_for(reading: Reading, index: Index, closeness: Column | None) -> Evidence:
    evidence = _of_message(reading, index) | _of_names(reading, index) | _of_facets(reading, index)
    # A story is full of words that no item accounts for.
    story = np.full(len(index), min(1, max(0, len(reading.text) - SHORT) / (3 * SHORT)), np.float32)
    evidence |= {"bare": index.bare, "story": story}
    return evidence if closeness is None else evidence | {"meaning": closeness}


def _of_message(reading: Reading, index: Index) -> Evidence:
    """How much of the message each entry accounts for."""
    shape = (len(reading.mentions), len(index))
    titles = np.array([index.titles.holding(each.meanings) for each in reading.mentions], np.float32).reshape(shape)
    details = np.array([index.details.holding(each.meanings) for each in reading.mentions], np.float32).reshape(shape)
    # Half of all items list 身份证 among their materials, and are not about it.
    details[[each.subject for each in reading.mentions]] *= SUBJECT_IN_DETAILS
    weights = np.array([each.weight * each.stress for each in reading.mentions], np.float32)
    listed = weights * np.array([each.listed for each in reading.mentions], np.float32)
    plain = weights - listed
    absent = 1 - np.maximum(titles, details)
    evidence = {
        "listed_held": np.log1p(listed @ titles),
        "plain_held": np.log1p(plain @ titles),
        "share_held": weights @ titles / (weights.sum() + 0.3),
        "in_details": np.log1p(weights**2 @ (details - titles).clip(0)),
        "listed_missed": listed @ absent / (listed.sum() + 1),
        "plain_missed": plain**2 @ absent / (weights.sum() + 1),
        "subject_missed": np.zeros(len(index), np.float32),
        "other_subjects_missed": np.zeros(len(index), np.float32),
    }
    if subjects := reading.subjects:
        found = np.array([index.naming([each]) for each in subjects])
        stress = np.array([each.stress for each in subjects], np.float32)
        evidence["subject_missed"] = stress.max() * (1 - found.max(axis=0))
        evidence["other_subjects_missed"] = stress @ (1 - found) / len(subjects)
    return evidence


def _of_names(reading: Reading, index: Index) -> Evidence:
    """How much of each name the message says."""
    phrases = {word: FACET_WORD * stress for facet, stress in reading.facets.items() for word in facet.official}
    for mention in reading.mentions:
        for word, sure in mention.meanings.items():
            phrases[word] = max(phrases.get(word, 0), sure * mention.stress**0.5)
    words = index.vocabulary.said(phrases)
    head, tail, topic = (bags.said(words) for bags in (index.heads, index.tails, index.topics))
    # An everyday name stands for the official one, with which it may share no word.
    nickname = index.nicknamed(words)
    head, topic = np.maximum(head, nickname * index.heads.total), np.maximum(topic, nickname * index.topics.total)
    return {
        "nickname": nickname,
        "name_said": np.log1p(head + tail),
        "head_share": head / (index.heads.total + 0.2),
        "head_unsaid": np.log1p(index.heads.total - head),
        "tail_unsaid": np.log1p(index.tails.total - tail),
        "subject_unsaid": (index.topics.total - topic) / index.topics.total.clip(1),
    }


def _of_facets(reading: Reading, index: Index) -> Evidence:
    evidence = {}
    applying = reading.applies or not {Field.CONDITIONS, Field.MATERIALS, Field.TIME}.isdisjoint(reading.fields)
    for group in GROUPS:
        facets = [facet for facet in all_facets() if facet.group == group]
        asked = {facet: reading.facets[facet] for facet in facets if facet in reading.facets}
        shared = index.families.serving(asked)
        special = np.max([index.families.having[facet] for facet in facets if not facet.usual], axis=0)
        wanted = max((stress for facet, stress in asked.items() if not facet.usual), default=0.0)
        evidence[f"{group}_shared"] = shared
        evidence[f"{group}_unasked"] = special * (shared == 0)
        evidence[f"{group}_lacking"] = np.float32(wanted) * (shared == 0)
        if group == ACTION:
            evidence["not_applying"] = special * (shared == 0) * np.float32(reading.applies or bool(asked))
            named = np.max([index.families.having[facet] for facet in facets], axis=0)
            evidence["action_opposed"] = named * evidence["action_lacking"]
        if group == SERVICE:
            evidence["only_informs"] = special * (shared == 0) * np.float32(applying)
    return evidence
