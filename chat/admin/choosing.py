"""Lets staff tick articles among those that a search suggests."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.template.loader import render_to_string

from knowledge.models import Article, Document, KnowledgeBase
from knowledge.search import search

SUGGESTIONS = 6


class ArticlesField(forms.ModelMultipleChoiceField[Article]):
    """Accepts any article in force in the knowledge bases, though it shows only a few."""

    def __init__(self, **options: Any) -> None:
        widget = forms.CheckboxSelectMultiple({"class": "articles"})
        super().__init__(Article.objects.none(), required=False, widget=widget, **options)
        self.error_messages["invalid_choice"] = "所选条文已经失效或不在您的部门，请重新选择。"

    def offer(self, bases: QuerySet[KnowledgeBase], words: str, chosen: Iterable[Any], but: int | None = None) -> None:
        allowed = Article.objects.filter(document__in=Document.objects.in_force().filter(knowledge_base__in=bases))
        self.queryset = allowed = allowed.exclude(pk=but or 0).select_related("document")
        hits = search(words, [base.pk for base in bases], SUGGESTIONS) if words else []
        ticked = [int(pk) for pk in map(str, chosen) if pk.isdecimal() and len(pk) < 19]
        ids = list(dict.fromkeys([*ticked, *(hit.article.pk for hit in hits)]))
        articles = allowed.in_bulk(ids)
        self.widget.choices = [
            (pk, render_to_string("admin/chat/article_choice.html", {"article": articles[pk]}))
            for pk in ids
            if pk in articles
        ]
