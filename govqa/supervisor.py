"""Keeps the web processes, the job worker and the private database running."""

import logging
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from django.conf import settings

from govqa.postgres import PrivatePostgres

log = logging.getLogger(__name__)

STOP_SECONDS = 8
CHECK_SECONDS = 1


class Child:
    def __init__(self, role: str, *descriptors: int) -> None:
        self.role = role
        self.descriptors = descriptors
        self.process = self.start()

    def start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "govqa.processes", self.role, *map(str, self.descriptors)],
            # By default glibc gives each of hundreds of threads its own memory arena.
            env={"MALLOC_ARENA_MAX": "2", **os.environ, "PYTHONPATH": str(settings.PACKAGE.parent)},
            # The child exits when this pipe closes, so a SIGKILL here leaves no orphan on the port.
            stdin=subprocess.PIPE,
            pass_fds=self.descriptors,
        )

    def restart_if_ended(self) -> None:
        if (status := self.process.poll()) is not None:
            log.warning("restarting a process", extra={"fields": {"role": self.role, "exit_status": status}})
            self.process = self.start()


def supervise(children: Sequence[Child], postgres: PrivatePostgres | None) -> None:
    """Ends only by an exception, as raised by SIGTERM or Ctrl-C."""
    while True:
        time.sleep(CHECK_SECONDS)
        if postgres:
            postgres.ensure_running()
        for child in children:
            child.restart_if_ended()


def stop(children: Sequence[Child]) -> None:
    for child in children:
        child.process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child.process.wait(max(0, deadline - time.monotonic()))
        child.process.kill()
        child.process.wait()
