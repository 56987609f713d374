import asyncio
import gzip
import ssl
import subprocess
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from urllib.parse import urlsplit

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from starlette.responses import Response, StreamingResponse

from knowledge import fetching
from knowledge.fetching import FetchFailed, NotOfficial, is_public, official_url
from tests.support.serving import serving
from tests.support.web import Web


def fetch(url, max_bytes=10_000, seconds=30):
    return asyncio.run(fetching.fetch(url, max_bytes=max_bytes, seconds=seconds))


@pytest.mark.parametrize("host", ["www.city.test", "WWW.City.TEST", "www.city.test."])
def test_a_listed_host_is_fetched_at_the_address_that_was_checked(web, host):
    url = web.serve("/page", "正文")
    assert fetch(web.url("/page#part", host)) == fetching.Download(url, "正文".encode())
    assert web.requests == [("www.city.test", "/page")]
    assert web.lookups == ["www.city.test"]


@pytest.mark.parametrize(
    "address",
    [
        "http://othercity.test:{port}/page",
        "http://www.city.test.other.test:{port}/page",
        "http://www.city.test@other.test:{port}/page",
        "http://other.test@www.city.test:{port}/page",
        "http://other.test:{port}\\@www.city.test:{port}/page",
        "http://other.test\\.city.test:{port}/page",
        "http://other.test:{port}/www.city.test",
        "http://other.test:{port}#.city.test",
        "http://www.city.test..:{port}/page",
        "http://127.0.0.1:{port}/page",
        "http://[::ffff:127.0.0.1]:{port}/page",
        "ftp://www.city.test:{port}/page",
    ],
)
def test_other_hosts_get_no_request_directly_or_by_redirect(web, address):
    address = address.format(port=web.port)
    with pytest.raises(NotOfficial):
        fetch(address)
    assert web.requests == web.lookups == []
    with pytest.raises(NotOfficial):
        fetch(web.serve("/away", Response(status_code=302, headers={"Location": address})))
    assert web.requests == [("www.city.test", "/away")]


def test_a_loopback_address_needs_its_host_listed_exactly(web):
    inner = web.serve("/page", "内网", "inner.city.test")
    for url in [inner, web.redirect("/in", inner)]:
        with pytest.raises(FetchFailed, match="内网地址"):
            fetch(url)
    assert web.requests == [("www.city.test", "/in")]


def test_a_subdomain_with_a_public_address_is_fetched(web, monkeypatch):
    monkeypatch.setattr(fetching, "is_public", lambda address: True)
    assert fetch(web.serve("/page", "ok", "bureau.city.test")).data == b"ok"


def test_the_certificate_must_name_the_host(openssl, tmp_path, monkeypatch):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test"
    subprocess.run([*command.split(), "-addext", "subjectAltName=DNS:www.city.test"], cwd=tmp_path, check=True)
    (tmp_path / "page").write_text("ok")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    monkeypatch.setattr(fetching, "tls_context", lambda: ssl.create_default_context(cafile=tmp_path / "cert"))
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        assert fetch(f"https://www.city.test:{server.server_port}/page").data == b"ok"
        with pytest.raises(FetchFailed, match="证书"):
            fetch(f"https://portal.city.test:{server.server_port}/page")
        server.shutdown()


def test_address_classes():
    private = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 :: ::1 fe80::1"
    private += " fd00::1 fec0::1 ff0e::1 ::ffff:10.0.0.1 ::ffff:100.64.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert [address for address in private.split() if is_public(address)] == []
    assert all(map(is_public, ["1.2.3.4", "2400:1::1", "::ffff:1.2.3.4", "64:ff9b::102:304"]))


def test_redirects_are_followed_but_not_for_ever(web):
    url = web.serve("/new", "新地址")
    assert fetch(web.redirect("/old", "new")).url == url
    with pytest.raises(FetchFailed, match="跳转超过"):
        fetch(web.redirect("/loop", "/loop"))


def test_the_size_limit_holds_for_declared_streamed_and_compressed_bodies(web):
    def packed(data):
        return Response(gzip.compress(data), headers={"Content-Encoding": "gzip"})

    assert fetch(web.serve("/small", packed(b"x" * 10_000))).data == b"x" * 10_000
    for response in [Response(b"x" * 10_001), StreamingResponse(iter([b"x" * 6000] * 2)), packed(b"x" * 5_000_000)]:
        with pytest.raises(FetchFailed, match="上限"):
            fetch(web.serve("/large", response))


def test_a_slow_drip_is_given_up(web):
    async def drip():
        while True:
            yield b"x"
            await asyncio.sleep(0.05)

    with pytest.raises(FetchFailed, match="秒内"):
        fetch(web.serve("/drip", StreamingResponse(drip())), seconds=0.5)


def test_a_proxy_in_the_environment_is_not_used(web, monkeypatch):
    proxy = Web()
    with serving(proxy) as address:
        for name in ["http_proxy", "HTTP_PROXY", "ALL_PROXY"]:
            monkeypatch.setenv(name, address)
        for name in ["no_proxy", "NO_PROXY"]:
            monkeypatch.delenv(name, raising=False)
        assert fetch(web.serve("/page", "ok")).data == b"ok"
    assert proxy.requests == []


@hypothesis_settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*"./\\@:#?%[]。 \t\ud800", "city.test", ".city.test", "other", "xn--", "99999"])))
def test_whatever_is_allowed_has_an_official_host_for_another_parser_too(parts):
    if url := official_url("http://" + "".join(parts)):
        assert f".{urlsplit(str(url)).hostname}".endswith(".city.test")
        assert official_url(str(url)) == url
