"""What an API key may do. The JSON API, the OpenAI route and MCP all come through here."""

import re

from chat.limits import limit_rate
from chat.models import ApiKey, App
from chat.models.access import digest
from chat.refusals import Refusal


def find_key(authorization: str) -> ApiKey | None:
    scheme, _, secret = authorization.strip().partition(" ")
    keys = ApiKey.objects.filter(digest=digest(secret.strip()), revoked=False)
    return keys.first() if scheme.lower() == "bearer" else None


def admit_key(authorization: str) -> ApiKey:
    """Takes the Authorization header, and counts the request against the key's rate."""
    key = find_key(authorization)
    if key is None:
        raise Refusal(401, "密钥无效或已停用。请在请求头中提供 Authorization: Bearer 密钥。")
    limit_rate(key.owner, key.rate)
    return key


def find_app(reference: str, key: ApiKey) -> App:
    """`reference` is an app's id or slug."""
    app = None
    if re.fullmatch(r"[0-9]{1,18}", reference):
        app = App.objects.filter(pk=reference).first()
    elif re.fullmatch(r"[-\w]+", reference, re.ASCII):
        app = App.objects.filter(slug=reference).first()
    if app is None:
        raise Refusal(404, "没有这个应用。")
    if not key.allowed_apps().filter(pk=app.pk).exists():
        raise Refusal(403, "这个密钥不能用于该应用。")
    return app


def require_manager(key: ApiKey) -> None:
    if not key.can_manage:
        raise Refusal(403, "这个密钥不能管理文档。请使用带 --manage 创建的密钥。")
