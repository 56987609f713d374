"""The private PostgreSQL: no TCP port, a socket in a closed folder, and running only while something uses it."""

import fcntl
import os
import pwd
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import psycopg
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

from govqa.postgres_programs import postgres_program

ROLE = "govqa"
DATABASE = "postgres"
SYSTEM_ACCOUNT = "govqa-db"
LONGEST_SOCKET_FOLDER = 85
HAS_PROC = Path("/proc/self/cwd").exists()
START_SECONDS = 120
CONFIGURATION = """
listen_addresses = ''
unix_socket_permissions = 0700
shared_buffers = 256MB
maintenance_work_mem = 512MB
max_wal_size = 2GB
jit = off
# A failed statement may hold a citizen's words.
log_min_error_statement = panic
log_error_verbosity = terse
"""


@cache
def socket_folder(home: Path) -> str:
    folder = home / "postgres"
    if len(bytes(folder)) <= LONGEST_SOCKET_FOLDER and "," not in str(folder):
        return str(folder)
    if not HAS_PROC:
        raise ImproperlyConfigured("GOVQA_HOME 的路径太长或含有逗号，请换一个较短的路径。")
    # A socket's path is limited to about 100 bytes; an open descriptor gives its folder a short name.
    folder.mkdir(mode=0o700, exist_ok=True)
    return f"/proc/{os.getpid()}/fd/{os.open(folder, os.O_RDONLY)}"


def connection_settings(home: Path) -> dict[str, Any]:
    engine = "django.db.backends.postgresql"
    return {"ENGINE": engine, "HOST": socket_folder(home), "PORT": 5432, "USER": ROLE, "NAME": DATABASE}


def system_account() -> pwd.struct_passwd:
    """PostgreSQL refuses root. An account of its own keeps the data from other daemons."""
    with suppress(KeyError):
        return pwd.getpwnam(SYSTEM_ACCOUNT)
    with suppress(OSError):
        options = ["--system", "--no-create-home", "--home-dir", "/nonexistent", "--shell", "/bin/false"]
        subprocess.run(["/usr/sbin/useradd", *options, SYSTEM_ACCOUNT], capture_output=True, check=False)
    with suppress(KeyError):
        return pwd.getpwnam(SYSTEM_ACCOUNT)
    return pwd.getpwnam("nobody")


class PrivatePostgres:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.data = home / "postgres"
        self.log = home / "postgres.log"
        self.control = FileLock(home / "postgres.lock")
        # Through /proc the server reaches its folder even where it may not cross the parents, such as /root.
        self.data_for_server = "/proc/self/cwd" if HAS_PROC else str(self.data)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Every user holds a shared lock, which the kernel frees even on SIGKILL. The last one out stops the server."""
        with (self.home / "postgres.users").open("w") as users:
            fcntl.flock(users, fcntl.LOCK_SH)
            try:
                self.ensure_running()
                yield
            finally:
                with self.control, suppress(BlockingIOError):
                    fcntl.flock(users, fcntl.LOCK_UN)
                    fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    self.stop()

    def ensure_running(self) -> None:
        with self.control:
            deadline = time.monotonic() + START_SECONDS
            while not self.accepts_connections():
                if time.monotonic() > deadline:
                    raise ImproperlyConfigured(f"PostgreSQL 没能启动，原因见 {self.log}")
                self.initialise()
                # Fails harmlessly while an earlier server is still recovering or shutting down.
                options = f"-k '{self.data_for_server}' -p 5432"
                if self.run("pg_ctl", "start", "--wait", "-D", self.data_for_server, "-o", options):
                    time.sleep(1)

    def stop(self) -> None:
        if (self.data / "postmaster.pid").exists():
            self.run("pg_ctl", "stop", "--wait", "--mode=fast", "-D", self.data_for_server)

    def accepts_connections(self) -> bool:
        try:
            psycopg.connect(
                host=socket_folder(self.home), port=5432, user=ROLE, dbname=DATABASE, connect_timeout=5
            ).close()
        except psycopg.OperationalError:
            return False
        return True

    def initialise(self) -> None:
        unfinished = self.home / "postgres.unfinished"
        if (self.data / "PG_VERSION").exists() and not unfinished.exists():
            return
        self.data.mkdir(mode=0o700, exist_ok=True)
        if unfinished.exists():
            for entry in self.data.iterdir():
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        elif any(self.data.iterdir()):
            raise ImproperlyConfigured(f"{self.data} 里有别的文件。请移走它们，或换一个 GOVQA_HOME。")
        unfinished.touch()
        locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        if self.run("initdb", "-D", self.data_for_server, "-U", ROLE, "--auth=trust", *locale):
            raise ImproperlyConfigured(f"PostgreSQL 初始化失败，原因见 {self.log}")
        with (self.data / "postgresql.conf").open("a") as configuration:
            configuration.write(CONFIGURATION)
        unfinished.unlink()

    def run(self, program: str, *arguments: str) -> int:
        account = self.claim_data_for_account() if os.geteuid() == 0 else None
        with self.log.open("ab") as log:
            try:
                return subprocess.run(
                    [postgres_program(program), *arguments],
                    cwd=self.data,
                    env={"PATH": os.defpath, "LC_ALL": "C"},
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    user=account.pw_uid if account else None,
                    group=account.pw_gid if account else None,
                    extra_groups=[] if account else None,
                    start_new_session=True,
                    check=False,
                ).returncode
            except PermissionError as error:
                raise ImproperlyConfigured(
                    f"数据库账户无法运行 {error.filename}。请把 GOVQA_CACHE_DIR 设为所有用户都能读取的文件夹。"
                ) from error

    def claim_data_for_account(self) -> pwd.struct_passwd:
        account = system_account()
        if self.data.stat().st_uid != account.pw_uid:
            for path in [*self.data.rglob("*"), self.data]:
                os.lchown(path, account.pw_uid, account.pw_gid)
        return account
