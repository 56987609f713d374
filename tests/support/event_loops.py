"""Django refuses a query on an event loop, where it would stall every stream. Tests keep that guard on."""

import asyncio
import traceback
from contextlib import contextmanager

import pytest


class LoopGuard:
    """Stands in for the function by which Django asks whether it is on an event loop."""

    def __init__(self):
        self.excused = None
        self.breaches = []

    def __call__(self):
        loop = asyncio.get_running_loop()
        if loop is self.excused:
            raise RuntimeError("no running event loop")
        self.breaches.append("".join(traceback.format_stack()))
        return loop

    @contextmanager
    def excusing_this_loop(self):
        """Playwright keeps a loop in the test's thread. DJANGO_ALLOW_ASYNC_UNSAFE would excuse the server's too."""
        self.excused = asyncio.get_running_loop()
        try:
            yield
        finally:
            self.excused = None


@pytest.fixture(scope="session")
def loop_guard():
    guard = LoopGuard()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("django.utils.asyncio.get_running_loop", guard)
        yield guard


@pytest.fixture(autouse=True)
def no_query_on_a_loop(loop_guard):
    """The pipeline survives most errors by quoting, so Django's refusal alone might fail no test."""
    yield
    breaches, loop_guard.breaches = loop_guard.breaches, []
    if breaches:
        pytest.fail(f"The database was used on an event loop:\n{breaches[0]}", pytrace=False)
