"""The list of apps, and each published document of a public app."""

from itertools import groupby

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from chat.citations.escaping import link_target
from chat.doors.results import AI_NOTICE
from chat.models import App
from chat.pages.items import item_context
from chat.rendering.highlights import article_html, checksum, read_spans
from knowledge.models import Document


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/home.html", {"apps": App.objects.filter(is_public=True), "notice": AI_NOTICE})


@require_safe
@never_cache
@gzip_page
def document(request: HttpRequest, document_id: int) -> HttpResponse:
    public = Document.objects.filter(status=Document.Status.PUBLISHED, knowledge_base__apps__is_public=True).distinct()
    shown = get_object_or_404(public, pk=document_id)
    cited, spans = request.GET.get("text"), read_spans(request.GET.get("words", ""))
    articles = list(shown.articles.select_related("region"))
    rendered = [(each, article_html(each.text, spans if checksum(each.text) == cited else ())) for each in articles]
    context = {
        "document": shown,
        "standing": standing(shown),
        "current": None if shown.is_in_force else public.in_force().filter(series=shown.series).first(),
        "official_url": link_target(shown.official_url),
        "articles": rendered,
        "chapters": [next(run) for chapter, run in groupby(articles, lambda each: each.chapter) if chapter],
        "was_edited": bool(cited) and all(checksum(each.text) != cited for each in articles),
        "app": App.objects.filter(is_public=True, knowledge_bases=shown.knowledge_base_id).first(),
    }
    if hasattr(shown, "item"):
        return render(request, "pages/item.html", context | item_context(rendered))
    return render(request, "pages/document.html", context)


def standing(shown: Document) -> str:
    today = timezone.localdate()
    if shown.is_in_force:
        return "in_force"
    if shown.superseded_on and shown.superseded_on <= today:
        return "superseded"
    return "expired" if shown.expires_on and shown.expires_on < today else "future"
