"""The shared catalogue in an app of its own, and conversations with it through the chat pipeline."""

import asyncio
from collections.abc import Sequence

from benchmarks.items.scoring import Reply
from benchmarks.items.sets import CATALOGUE
from chat.exchange import begin
from chat.models import App, Conversation
from chat.pipeline import complete
from knowledge.importing import import_file
from knowledge.models import KnowledgeBase
from knowledge.search.index.indexing import catch_up

SLUG = "service-items"


def catalogue_app() -> App:
    base, _ = KnowledgeBase.objects.get_or_create(slug=SLUG, defaults={"name": SLUG})
    result = import_file(base, CATALOGUE.read_bytes(), CATALOGUE.name)
    if result.error:
        raise SystemExit(result.error)
    catch_up()
    app, _ = App.objects.get_or_create(slug=SLUG, defaults={"name": SLUG})
    app.knowledge_bases.add(base)
    return app


def last_reply(app: App, messages: Sequence[str]) -> Reply:
    conversation = None
    for message in messages:
        door = Conversation.Door.API
        exchange = begin(app, message, owner="benchmark", door=door, site_url="", conversation_id=conversation)
        draft = asyncio.run(complete(exchange))
        conversation = str(exchange.conversation.pk) if exchange.conversation else None
    shown = [f"{source.document} {source.clause}" for source in draft.sources] + [each.label for each in draft.options]
    cited = [(source.code, source.clause) for source in draft.sources]
    return Reply(draft.message.outcome, cited, [option.code for option in draft.options], "；".join(shown))
