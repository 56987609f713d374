"""Downloads pages, from the official domains only."""

import asyncio
import ipaddress
import re
import socket
import zlib
from contextlib import aclosing
from dataclasses import dataclass
from functools import cache

import httpx2
from django.conf import settings

MB = 2**20
MAX_REDIRECTS = 5
MAX_URL_LENGTH = 2000
CONNECT_SECONDS = 4
HEADERS = {"User-Agent": "Mozilla/5.0 (compatible; GovQA)", "Accept": "*/*", "Accept-Encoding": "gzip"}
HOST = re.compile(r"[a-z0-9_-]{1,63}(?:\.[a-z0-9_-]{1,63})*|[0-9a-f:.]*:[0-9a-f:.]*")
# Browsers and libraries disagree on where the host ends in an address that holds one of these.
AMBIGUOUS = re.compile(r"[\\\x00-\x1f\x7f\ud800-\udfff]|^[^/]*//[^/?#]*@")
NAT64 = ipaddress.ip_network("64:ff9b::/96")

tls_context = cache(httpx2.create_ssl_context)


class FetchFailed(Exception):
    """The message gives staff the cause, in Chinese."""


class NotOfficial(FetchFailed):
    def __init__(self) -> None:
        super().__init__(f"网址或它跳转到的网址不在允许的网站范围内（{'、'.join(settings.WEB_DOMAINS)}）。")


@dataclass(frozen=True)
class Download:
    url: str  # after redirects
    data: bytes


def official_url(address: str) -> httpx2.URL | None:
    """The address in the one spelling that is fetched and cited, or None if it is outside the official domains."""
    try:
        url = httpx2.URL(address.strip())
        host = url.raw_host.decode("ascii").lower().removesuffix(".")
        if AMBIGUOUS.search(address.strip()) or url.scheme not in {"http", "https"} or not HOST.fullmatch(host):
            return None
        url = url.copy_with(host=host, fragment=None)
        if len(str(url)) > MAX_URL_LENGTH or not url.host or not 0 < (80 if url.port is None else url.port) < 65536:
            return None
    except (httpx2.InvalidURL, ValueError):
        return None
    return url if any(host == domain or host.endswith(f".{domain}") for domain in settings.WEB_DOMAINS) else None


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        carried = ipaddress.IPv4Address(ip.packed[-4:]) if ip in NAT64 else ip.ipv4_mapped or ip.sixtofour
        if carried:
            return is_public(str(carried))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))


async def fetch(address: str, *, max_bytes: int, seconds: float) -> Download:
    """`seconds` covers everything from the first look-up to the last byte, so a slow drip cannot outlast it."""
    try:
        async with asyncio.timeout(seconds):
            return await follow(address, max_bytes)
    except (TimeoutError, httpx2.TimeoutException):
        raise FetchFailed(f"网站没有在 {seconds:g} 秒内发来完整的内容。") from None
    except (httpx2.HTTPError, OSError, zlib.error) as error:
        raise FetchFailed("无法连接这个网站，或者它的证书、发来的内容有问题。") from error


async def follow(address: str, max_bytes: int) -> Download:
    for _ in range(MAX_REDIRECTS + 1):
        url = official_url(address)
        if url is None:
            raise NotOfficial
        # A bare transport knows no proxies or cookies. A new one for each hop checks each host's certificate.
        async with (
            httpx2.AsyncHTTPTransport(verify=tls_context()) as transport,
            aclosing(await request(transport, url)) as response,
        ):
            if not response.has_redirect_location:
                return Download(str(url), await read_body(response, max_bytes))
        try:
            address = str(url.join(response.headers["Location"]))
        except (httpx2.InvalidURL, ValueError):
            raise NotOfficial from None
    raise FetchFailed(f"网址跳转超过 {MAX_REDIRECTS} 次。")


async def request(transport: httpx2.AsyncHTTPTransport, url: httpx2.URL) -> httpx2.Response:
    """Connects to the very address that was checked: a second look-up might give another."""
    host = url.raw_host.decode()
    addresses = await resolve(host)
    if host not in settings.WEB_DOMAINS and not all(map(is_public, addresses)):
        raise FetchFailed(f"{host} 指向内网地址。确需访问时，请管理员把这个完整的主机名加入 GOVQA_WEB_DOMAINS。")
    headers = {**HEADERS, "Host": url.netloc.decode()}
    extensions = {"sni_hostname": host, "timeout": {"connect": CONNECT_SECONDS}}
    for address in addresses:
        pinned = httpx2.Request("GET", url.copy_with(host=address), headers=headers, extensions=extensions)
        try:
            return await transport.handle_async_request(pinned)
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            continue
    raise FetchFailed("无法连接这个网站，或者它的证书无效。")


async def read_body(response: httpx2.Response, max_bytes: int) -> bytes:
    if response.status_code != 200:
        raise FetchFailed(f"网站返回了错误（HTTP {response.status_code}）。")
    too_large = FetchFailed(f"网页或文件超过 {max_bytes / MB:g} MB 的上限。")
    if int(response.headers.get("Content-Length", 0)) > max_bytes:
        raise too_large
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > max_bytes:
            raise too_large
    if response.headers.get("Content-Encoding", "").lower() not in {"gzip", "x-gzip", "deflate"}:
        return bytes(body)
    # httpx2 would unpack without a limit.
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
    data = await asyncio.to_thread(unpacker.decompress, body, max_bytes + 1)
    if len(data) > max_bytes:
        raise too_large
    if not unpacker.eof:
        raise FetchFailed("网站发来的内容不完整。")
    return data
