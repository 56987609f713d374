"""Errors that arise outside any one view."""

import logging

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from chat.doors.api.errors import respond
from chat.pages.visits import refused
from chat.refusals import Refusal, database_unavailable

log = logging.getLogger(__name__)

ROUTING_ERRORS = {404: "没有这个接口，可用的接口见 /api/v1/docs。", 405: "这个接口不接受这种请求方法。"}


class PlainErrors(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, OperationalError):
            return None
        log.error("the database is unavailable", exc_info=exception)
        refusal = database_unavailable()
        if "text/html" not in request.headers.get("Accept", ""):
            return respond(request, refusal)
        return refused(request, refusal)

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """Django and django-ninja answer a wrong route or method in HTML."""
        detail = ROUTING_ERRORS.get(response.status_code)
        if not detail or not request.path.startswith("/api/") or "json" in response["Content-Type"]:
            return response
        replacement = respond(request, Refusal(response.status_code, detail))
        if "Allow" in response:
            replacement["Allow"] = response["Allow"]
        return replacement
