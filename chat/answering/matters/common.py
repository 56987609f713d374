"""What to offer a citizen whose words point nowhere: the matters that people most often want."""

from collections import Counter
from dataclasses import replace
from datetime import timedelta

from django.db.models import Count
from django.db.models.functions import Length
from django.utils import timezone

from chat.answering.matters.menus import MOST_OPTIONS
from chat.answering.matters.subject import Subject
from chat.answering.matters.words import pattern
from chat.models import App, Citation
from knowledge.items.finding import Candidate, Certainty, Matter
from knowledge.items.finding.catalogue import catalogue_of
from knowledge.items.finding.copies import candidates_of
from knowledge.models import Document
from knowledge.regions import all_regions

# The chance that a menu holds the matter, below which its order is noise.
TELLING = 0.25
LATELY = timedelta(days=14)


def with_common_matters(matter: Matter, app: App, subject: Subject) -> Matter:
    if matter.certainty is not Certainty.VAGUE or sum(each.score for each in matter.menu) >= TELLING:
        return matter
    common = _common(app, subject)
    others = [replace(each, score=0) for each in matter.candidates if replace(each, score=1) not in common]
    return replace(matter, candidates=[*common, *others][: len(matter.candidates)])


def _common(app: App, subject: Subject) -> list[Candidate]:
    """Those lately answered about, then those that someone took the trouble to give everyday names."""
    if not (catalogue := catalogue_of(subject.knowledge_base_ids)):
        return []
    cited = Citation.objects.filter(message__conversation__app=app, message__created_at__gt=timezone.now() - LATELY)
    answers = cited.exclude(code="").order_by().values_list("document").annotate(count=Count("message", distinct=True))
    counts = Counter(dict(answers))
    items = Document.objects.in_force().filter(knowledge_base__in=subject.knowledge_base_ids, item__isnull=False)
    named = items.order_by(Length("item__phrasings").desc(), Length("item__everyday").desc(), "pk")
    kinds = pattern("kinds").findall(subject.request.question)
    ranked = sorted(
        named.values_list("pk", "title"), key=lambda item: (-any(kind in item[1] for kind in kinds), -counts[item[1]])
    )
    lineages = {region.pk: region.lineage() for region in all_regions()}
    common: list[Candidate] = []
    for entry in dict.fromkeys(catalogue.entry_of[pk] for pk, _ in ranked if pk in catalogue.entry_of):
        common += candidates_of(catalogue.copies[entry], 1, subject.place.region, lineages)
        if len(common) >= MOST_OPTIONS:
            break
    return common[:MOST_OPTIONS]
