"""Background jobs."""

from django.core.management import call_command
from procrastinate.contrib.django import app

from chat.answering.storing import delete_expired


@app.periodic(cron="17 * * * *")
@app.task(name="enforce_retention", queueing_lock="enforce_retention")
def enforce_retention(timestamp: int) -> None:
    delete_expired()
    call_command("clearsessions")
