"""An app inside another site's page."""

import logging

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from chat.models import App
from chat.pages.origins import parse_origins
from chat.pages.picker import picker_context
from chat.pages.visits import app_context

log = logging.getLogger(__name__)

POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'"


@require_safe
@cache_control(public=True, max_age=3600)
def script(request: HttpRequest) -> HttpResponse:
    return render(request, "pages/widget.js", content_type="text/javascript; charset=utf-8")


@require_safe
@never_cache
@xframe_options_exempt
def frame(request: HttpRequest, slug: str) -> HttpResponse:
    """The same for everyone and blind to cookies: its script fetches the conversation with its own token."""
    app = get_object_or_404(App, slug=slug, is_public=True)
    picker = picker_context(app, "", request.GET.get("region", ""))
    response = render(request, "pages/chat.html", app_context(app) | picker | {"embedded": True})
    response["Content-Security-Policy"] = f"{POLICY}; frame-ancestors {ancestors(app)}"
    return response


def ancestors(app: App) -> str:
    try:
        return " ".join(parse_origins(app.widget_origins)) or "'none'"
    except ValidationError:
        log.warning("app %s cannot be embedded: its list of origins is invalid", app.slug)
        return "'none'"
