"""Colloquial questions through chat with no model: is a right article cited, and are other groups' questions refused?

python -m benchmarks.service_questions [--home FOLDER]
"""

import asyncio
from collections import defaultdict
from statistics import fmean
from typing import TYPE_CHECKING

from benchmarks.corpus import Row, gold_of, govqa_in, load_corpus, parser_with_home, read_cases

if TYPE_CHECKING:
    from chat.models import App

Cited = set[tuple[str, str]]


def cited_by_chat(app: "App", questions: list[str]) -> list[Cited]:
    from chat.exchange import begin
    from chat.models import Conversation
    from chat.pipeline import complete

    cited, conversation = [], None
    for question in questions:
        door = Conversation.Door.API
        exchange = begin(app, question, owner="benchmark", door=door, site_url="", conversation_id=conversation)
        cited.append({(source.document, source.clause) for source in asyncio.run(complete(exchange)).sources})
        conversation = str(exchange.conversation.pk) if exchange.conversation else None
    return cited


def given_to_a_model(app: "App", questions: list[str]) -> list[Cited]:
    from knowledge.search import retrieve

    found = (retrieve(question, app.knowledge_base_ids(), questions[:n]) for n, question in enumerate(questions))
    return [{(hit.article.document.title, hit.article.clause) for hit in each.hits + each.further} for each in found]


def cited_by(method: str, app: "App", questions: list[str]) -> list[Cited]:
    """A baseline cites its first three for the conversation so far, and has no threshold."""
    from knowledge.evaluation.measures import METHODS

    if method == "to a model":
        return given_to_a_model(app, questions)
    if method == "chat":
        return cited_by_chat(app, questions)
    found = (METHODS[method](" ".join(questions[: n + 1]), app.knowledge_base_ids()) for n in range(len(questions)))
    return [{(article.document.title, article.clause) for article in articles[:3]} for articles in found]


def app_for(group: str, cases: list[Row]) -> "App":
    from chat.models import App

    slug = f"services-{group.lower()}"
    titles = {title for case in cases if case["group"] == group for title, _ in gold_of(case)}
    app, _ = App.objects.get_or_create(slug=slug, defaults={"name": slug})
    app.knowledge_bases.add(load_corpus(slug, titles))
    return app


def measure() -> None:
    cases = read_cases("service_questions.jsonl")
    apps = {group: app_for(group, cases) for group in sorted({case["group"] for case in cases})}
    print(f"{len(cases)} questions; in brackets, the odd lines, which were not used for tuning")
    print("`to a model` counts a right article anywhere among the passages that a chat model would be given")
    for method in ["chat", "to a model", "keywords", "vectors"]:
        results = defaultdict(list)
        for case in cases:
            first, second = cited_by(method, apps[case["group"]], [case["question"], case["followup"]["question"]])
            results["gold cited"].append(bool(first & gold_of(case)))
            results["follow-ups"].append(bool(second & gold_of(case["followup"])))
            for other in apps.keys() - {case["group"]}:
                results["refused"].append(not cited_by(method, apps[other], [case["question"]])[0])
        means = (f"{name} {fmean(values):.3f} ({fmean(values[1::2]):.3f})" for name, values in results.items())
        print(f"{method:11}", *means, sep="   ")


if __name__ == "__main__":
    with govqa_in(parser_with_home(__doc__).parse_args().home):
        measure()
