"""Spares every search the wait for a service that has just failed."""

import time

FIRST_SECONDS, LONGEST_SECONDS = 5.0, 60.0


class Backoff:
    def __init__(self) -> None:
        self._until = 0.0
        self._pause = 0.0

    def ready(self) -> bool:
        """After a failure, says yes to one caller per pause."""
        now = time.monotonic()
        if now < self._until:
            return False
        self._until = now + self._pause
        return True

    def failed(self) -> None:
        self._pause = min(LONGEST_SECONDS, max(FIRST_SECONDS, 2 * self._pause))
        self._until = time.monotonic() + self._pause

    def succeeded(self) -> None:
        self._until = self._pause = 0.0
