"""Imports in the background."""

import logging
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.db import InterfaceError, OperationalError, transaction
from procrastinate import RetryStrategy
from procrastinate.contrib.django import app

from knowledge.importing import ImportResult, import_file
from knowledge.incoming import printable
from knowledge.models import KnowledgeBase, Upload
from knowledge.reading import MAX_UPLOAD_BYTES, TOO_LARGE

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 3
DATABASE_DOWN = (OperationalError, InterfaceError)


def queue_upload(
    knowledge_base: KnowledgeBase,
    file: "File[Any]",
    *,
    as_draft: bool,
    official_url: str = "",
    user: User | None = None,
    urgent: bool = False,
) -> Upload:
    """A knowledge base's files take turns, so that a batch leaves room for other jobs. An urgent one goes past them."""
    name = printable(file.name or "")
    upload = Upload(knowledge_base=knowledge_base, name=name, as_draft=as_draft, official_url=official_url, user=user)
    if file.size > MAX_UPLOAD_BYTES:
        finish(upload, ImportResult("failed", error=TOO_LARGE))
        return upload
    upload.file.save("upload", file, save=False)
    with transaction.atomic():
        upload.save()
        lock = None if urgent else f"import-{knowledge_base.pk}"
        import_upload.configure(lock=lock, priority=int(urgent)).defer(upload_id=upload.pk)
    return upload


@app.task(name="knowledge.import_upload", retry=RetryStrategy(wait=10, retry_exceptions=DATABASE_DOWN))
def import_upload(upload_id: int) -> None:
    upload = Upload.objects.filter(pk=upload_id).first()
    if upload and upload.is_pending:
        finish(upload, attempt(upload))


def attempt(upload: Upload) -> ImportResult:
    if upload.attempts >= MOST_ATTEMPTS:
        return ImportResult("failed", error="导入这个文件时多次中断，可能是文件太复杂。请拆分或另存为其他格式后上传。")
    row = Upload.objects.filter(pk=upload.pk)
    upload.attempts += 1
    row.update(status=Upload.Status.WORKING, attempts=upload.attempts)

    def progress(done: int, total: int) -> None:
        row.update(done=done, total=total)

    try:
        with upload.file.open("rb") as file:
            data = file.read()
        options: dict[str, Any] = {"official_url": upload.official_url, "as_draft": upload.as_draft}
        return import_file(upload.knowledge_base, data, upload.name, progress=progress, **options)
    except DATABASE_DOWN:
        raise
    except Exception:  # The job's boundary: staff must not wait for ever on an import that has stopped.
        log.exception("import failed")
        return ImportResult("failed", error="导入时服务器出错了。请重新上传；如果再次失败，请联系管理员。")


def finish(upload: Upload, result: ImportResult) -> None:
    stored = upload.file.name
    upload.status, upload.document, upload.file = result.status, result.document, ""
    upload.warnings, upload.error = result.warnings, result.error
    upload.save()
    if stored:
        upload.file.storage.delete(stored)
