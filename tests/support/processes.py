"""GovQA as an operator runs it: real commands in real processes, on homes of their own."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx2
import psutil

from tests.support.serving import free_port, wait_until

MANAGE = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]


class Installation:
    def __init__(self, home, **variables):
        self.home = home
        self.environment = {**os.environ, "GOVQA_HOME": str(home), **variables}
        self.environment.pop("DJANGO_SETTINGS_MODULE", None)
        self.started = []

    def attempt(self, *arguments):
        command = [*MANAGE, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, timeout=300, check=False)

    def run(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def start(self, *arguments):
        self.home.mkdir(mode=0o700, exist_ok=True)
        log = self.home / f"process-{len(self.started)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*MANAGE, *map(str, arguments)], env=self.environment, stdout=output, stderr=output
            )
        process.log = log
        self.started.append(process)
        return process

    def serve(self, *options, port=None):
        port = port or free_port()
        process = self.start("serve", "--port", port, "--workers", 1, *options)
        process.port, process.url = port, f"http://127.0.0.1:{port}"
        wait_until(lambda: process.poll() is not None or is_healthy(process.url), seconds=300)
        assert process.poll() is None, process.log.read_text()
        return process

    def key(self, *options):
        return {"Authorization": f"Bearer {self.run('create_api_key', *options).strip()}"}

    def postgres(self):
        with suppress(FileNotFoundError, psutil.NoSuchProcess):
            return psutil.Process(int((self.home / "postgres" / "postmaster.pid").read_text().split()[0]))
        return None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        for process in self.started:
            process.terminate()
        for process in self.started:
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()
        if postgres := self.postgres():
            postgres.send_signal(signal.SIGQUIT)


def is_healthy(url):
    try:
        return httpx2.get(f"{url}/healthz", timeout=10).status_code == 200
    except httpx2.HTTPError:
        return False


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def child(server, role):
    children = psutil.Process(server.pid).children()
    return next((each for each in children if not is_gone(each) and role in each.cmdline()), None)
