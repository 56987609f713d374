"""Who is asking. A browser holds a random token, and the database only its hash."""

import re
import secrets
from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from ninja.utils import check_csrf

from chat.models.access import digest
from chat.refusals import Refusal

COOKIE = "govqa_visitor"
HEADER = "X-GovQA-Visitor"  # from the widget, where cookies may be blocked
TOKEN = re.compile("[0-9a-f]{64}")


@dataclass(frozen=True)
class Visitor:
    token: str
    uses_cookie: bool

    @property
    def owner(self) -> str:
        return f"visitor:{digest(self.token)}"

    def remember(self, response: HttpResponseBase) -> None:
        if self.uses_cookie:
            age, secure = settings.RETENTION_DAYS * 86400, settings.SESSION_COOKIE_SECURE
            response.set_cookie(COOKIE, self.token, age, path="/apps/", secure=secure, httponly=True, samesite="Lax")


def identify(request: HttpRequest) -> Visitor:
    """Also the CSRF check. A token in a header needs none: no other site can make a browser send it."""
    if HEADER in request.headers:
        if not TOKEN.fullmatch(request.headers[HEADER]):
            raise Refusal(400, "访客标识无效，请刷新页面后再试。")
        return Visitor(request.headers[HEADER], uses_cookie=False)
    if check_csrf(request):
        raise Refusal(403, "页面已过期，或者浏览器禁用了 Cookie。请刷新页面后再试。")
    token = request.COOKIES.get(COOKIE, "")
    return Visitor(token if TOKEN.fullmatch(token) else secrets.token_hex(32), uses_cookie=True)
