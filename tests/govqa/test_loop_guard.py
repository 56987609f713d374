"""A query on the server's event loop is refused and noticed, whether or not a browser is open."""

import pytest
from django.core.exceptions import SynchronousOnlyOperation

from chat.models import App
from govqa.guard import Guard


@pytest.fixture
def refusals(monkeypatch):
    """Gives the server the fault, and hides it as a broad `except` would."""
    refused, serve = [], Guard.__call__

    async def careless(self, scope, receive, send):
        try:
            App.objects.count()
        except SynchronousOnlyOperation:
            refused.append(scope["path"])
        await serve(self, scope, receive, send)

    monkeypatch.setattr(Guard, "__call__", careless)
    return refused


def test_the_server_may_not_query_on_its_loop(http, refusals, loop_guard):
    http.get("/healthz")
    assert refusals == ["/healthz"]
    assert "careless" in loop_guard.breaches.pop()


def test_a_browser_excuses_the_test_but_not_the_server(page, refusals, loop_guard):
    assert App.objects.count() == 0
    assert loop_guard.breaches == []
    page.request.get("/healthz")
    assert refusals == ["/healthz"]
    assert "careless" in loop_guard.breaches.pop()
