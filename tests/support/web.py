"""Official sites and a SearXNG on one loopback server, with a resolver that knows no other address."""

import inspect
import socket

import pytest
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from knowledge import fetching
from tests.support.serving import serving

OFFICIAL = ["www.city.test", "portal.city.test"]
PASSPORT = "普通护照的工本费为每本一百二十元。"
PASSPORT_TIME = "出入境管理机构应当自收到申请材料之日起七个工作日内签发普通护照。"


def html(title, *paragraphs):
    body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
    return f'<html><head><meta charset="utf-8"><title>{title}</title></head><body><h1>{title}</h1>{body}</body></html>'


class Web:
    def __init__(self):
        self.port = 0
        self.reset()

    def reset(self):
        self.routes, self.results = {}, []
        self.requests, self.queries, self.lookups = [], [], []
        self.search_reply = None

    def url(self, path, host=OFFICIAL[0]):
        return f"http://{host}:{self.port}{path}"

    def serve(self, path, response, host=OFFICIAL[0]):
        """`response` is a page's HTML, a Response, or an async function that gives one."""
        self.routes[path] = HTMLResponse(response) if isinstance(response, str) else response
        return self.url(path, host)

    def redirect(self, path, target):
        return self.serve(path, RedirectResponse(target, 302))

    def finds(self, url, title="搜索结果的标题", snippet=""):
        self.results.append({"url": url, "title": title, "content": snippet})
        return url

    def finds_passport_pages(self):
        return [
            self.finds(self.serve("/fee", html("护照收费标准", PASSPORT))),
            self.finds(self.serve("/time", html("护照办理时限", PASSPORT_TIME), OFFICIAL[1])),
        ]

    async def resolve(self, host):
        self.lookups.append(host)
        if not host.endswith(".test"):
            raise socket.gaierror
        return ["127.0.0.1"]

    async def __call__(self, scope, receive, send):
        if scope["type"] != "http":
            return
        request = Request(scope)
        if scope["path"] == "/search":
            self.queries.append(dict(request.query_params))
            response = self.search_reply or JSONResponse({"results": self.results})
        else:
            self.requests.append((request.headers["host"].partition(":")[0], scope["path"]))
            response = self.routes.get(scope["path"], Response(status_code=404))
        if inspect.iscoroutinefunction(response):
            response = await response()
        await response(scope, receive, send)


@pytest.fixture(scope="session")
def running_web():
    web = Web()
    with serving(web) as address:
        web.port = int(address.rpartition(":")[2])
        yield web


@pytest.fixture(autouse=True)
def web(running_web, settings, monkeypatch):
    running_web.reset()
    monkeypatch.setattr(fetching, "resolve", running_web.resolve)
    settings.SEARXNG_URL = running_web.url("", "127.0.0.1")
    settings.WEB_DOMAINS = ["city.test", *OFFICIAL]
    return running_web
