"""Procrastinate leaves the jobs of a killed worker marked as running. This takes them up again, whatever their task."""

from contextlib import suppress

from procrastinate.contrib.django import app
from procrastinate.exceptions import ConnectorException, UniqueViolation
from procrastinate.jobs import Job, Status

MOST_ATTEMPTS = 10


@app.periodic(cron="* * * * * */15")
@app.task(name="knowledge.retry_stalled_jobs", queueing_lock="retry_stalled_jobs", priority=10)
async def retry_stalled_jobs(timestamp: int) -> None:
    for job in await app.job_manager.get_stalled_jobs():
        with suppress(ConnectorException):  # Another worker was quicker; anything else is tried again next time.
            await retry(job)


async def retry(job: Job) -> None:
    if job.attempts < MOST_ATTEMPTS:
        with suppress(UniqueViolation):  # The same job is already queued again.
            await app.job_manager.retry_job(job)
            return
    await app.job_manager.finish_job(job, Status.FAILED, delete_job=False)
