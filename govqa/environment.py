"""Reads settings from the environment. A wrong value stops the start, with its remedy."""

import ipaddress
import json
import math
import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str, default: str = "") -> list[str]:
    return text(name, default).replace(",", " ").replace("，", " ").split()


def number(name: str, default: float, least: float = 0) -> float:
    try:
        value = float(text(name, str(default)))
    except ValueError:
        value = math.nan
    if not least <= value < math.inf:
        raise ImproperlyConfigured(f"{name} 应当是不小于 {least} 的数字，例如 {default}。")
    return value


def flag(name: str) -> bool:
    value = text(name, "false").lower()
    if value not in {"1", "true", "yes", "on", "0", "false", "no", "off"}:
        raise ImproperlyConfigured(f"{name} 应当是 true 或 false。")
    return value in {"1", "true", "yes", "on"}


def json_object(name: str) -> dict[str, Any]:
    try:
        value = json.loads(text(name, "{}"))
    except ValueError:
        value = None
    if not isinstance(value, dict):
        raise ImproperlyConfigured(f'{name} 应当是一个 JSON 对象，例如 {{"temperature": 0.2}}。')
    return value


def url(name: str) -> str:
    value = text(name).rstrip("/")
    try:
        parts = urlsplit(value)
        valid = parts.scheme in {"http", "https"} and bool(parts.hostname) and parts.port != 0
    except ValueError:
        valid = False
    if value and not valid:
        raise ImproperlyConfigured(f"{name} 应当是以 http:// 或 https:// 开头的完整地址。")
    return value


def networks(name: str) -> list[str]:
    try:
        return [str(ipaddress.ip_network(word)) for word in words(name)]
    except ValueError as error:
        raise ImproperlyConfigured(f"{name} 应当是用逗号分隔的 IP 地址或网段，例如 127.0.0.1。") from error


def folder(name: str, default: str) -> Path:
    return Path(text(name, default)).expanduser().resolve()


def private_folder(name: str, default: str) -> Path:
    path = folder(name, default)
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"无法创建 {path}。请把 {name} 设为可以写入的文件夹。") from error
    return path


def database(name: str) -> dict[str, Any]:
    remedy = f"{name} 应当形如 postgresql://用户:密码@主机:5432/库名，密码中的特殊字符需要做 URL 编码。"
    if not text(name).startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured(remedy)
    try:
        return dict(dj_database_url.parse(text(name)))
    except ValueError:
        raise ImproperlyConfigured(remedy) from None


def stored_secret(path: Path) -> str:
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()
