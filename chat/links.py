"""Where a source can be read."""

from django.conf import settings
from django.http import HttpRequest

from chat.models import App
from knowledge.models import Article


def site_url(request: HttpRequest) -> str:
    return str(settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"))


def page_url(article: Article, app: App, site: str) -> str:
    return f"{site}/documents/{article.document_id}/#{article.anchor}" if app.is_public else ""


def source_url(article: Article, app: App, site: str) -> str:
    return (
        article.document.official_url
        or page_url(article, app, site)
        or f"{site}/api/v1/documents/{article.document_id}#{article.anchor}"
    )
