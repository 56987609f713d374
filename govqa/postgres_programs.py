"""Installs PostgreSQL and pgvector from a conda channel, once per user."""

import asyncio
import os
import sys
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

# A data folder opens only under the major version that made it.
MAJOR_VERSION = "18"


def postgres_program(name: str) -> Path:
    prefix: Path = settings.CACHE_DIR / f"postgresql-{MAJOR_VERSION}"
    complete = prefix / "govqa-installed"
    if not complete.exists():
        # Under root the server runs as another user, who must be able to read its programs.
        umask = os.umask(0o022)
        try:
            prefix.mkdir(parents=True, exist_ok=True)
            with FileLock(prefix.with_suffix(".lock")):
                if not complete.exists():
                    asyncio.run(install_into(prefix))
                    complete.touch()
        finally:
            os.umask(umask)
    return prefix / "bin" / name


async def install_into(prefix: Path) -> None:
    import rattler

    print("正在下载 PostgreSQL 和 pgvector（只需一次）……", file=sys.stderr)
    try:
        packages = await rattler.solve(
            [settings.CONDA_CHANNEL],
            [f"postgresql {MAJOR_VERSION}.*", "pgvector >=0.8"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, cache_dir=settings.CACHE_DIR / "packages", show_progress=False)
    except Exception as error:  # rattler's errors share no narrower base class
        raise ImproperlyConfigured(
            f"无法下载 PostgreSQL。请用 GOVQA_CONDA_CHANNEL 指定镜像，或用 DATABASE_URL 指定已有的数据库：{error}"
        ) from error
