"""The background job that brings the index up to date."""

from contextlib import suppress

from django.db import transaction
from procrastinate.contrib.django import app
from procrastinate.exceptions import AlreadyEnqueued

from knowledge.search.index.indexing import catch_up, is_behind


@app.periodic(cron="* * * * *")
@app.task(name="knowledge.catch_up_index", lock="catch_up_index", queueing_lock="catch_up_index")
def catch_up_index(timestamp: int = 0) -> None:
    # The minutely run, which has a timestamp, first makes sure that there is work, so as not to load the embedder.
    if not timestamp or is_behind():
        catch_up()


def schedule_catch_up() -> None:
    with suppress(AlreadyEnqueued), transaction.atomic():
        catch_up_index.defer()
