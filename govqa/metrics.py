"""Prometheus metrics. They are read from the database, so any process reports for all."""

from datetime import timedelta

from django.db import connection
from django.db.models import Count, Sum
from django.utils import timezone
from prometheus_client import CollectorRegistry, Gauge, generate_latest

from chat.exchange import under_way
from chat.models import Message
from knowledge.search import embedder_state

WINDOW = timedelta(minutes=5)
QUANTILES = [0.5, 0.95]


def current_metrics() -> bytes:
    registry = CollectorRegistry()

    def gauge(name: str, description: str, *labels: str) -> Gauge:
        return Gauge(f"govqa_{name}", description, labels, registry=registry)

    recent = Message.objects.filter(created_at__gte=timezone.now() - WINDOW).order_by()
    answers = gauge("recent_answers", "Answers in the last five minutes", "status")
    by_status = dict(recent.values_list("status").annotate(Count("pk")))
    for status in Message.Status.values:
        answers.labels(status).set(by_status.get(status, 0))
    claims = gauge("recent_claims", "The model's claims in the last five minutes", "kind")
    totals = recent.aggregate(
        all=Sum("claim_count"), supported=Sum("supported_count"), corrected=Sum("corrected_count")
    )
    for kind, total in totals.items():
        claims.labels(kind).set(total or 0)
    judged = gauge("recent_judged_answers", "Answers sent to the judge in the last five minutes", "result")
    sent = recent.filter(judge_calls__gt=0)
    judged.labels("ok").set(sent.filter(judge_failure="").count())
    judged.labels("failed").set(sent.exclude(judge_failure="").count())
    seconds = gauge("recent_answer_seconds", "Time to the end of an answer in the last five minutes", "quantile")
    if times := sorted(recent.values_list("total_ms", flat=True)):
        for quantile in QUANTILES:
            seconds.labels(quantile).set(times[int(quantile * len(times))] / 1000)
    gauge("answers_under_way", "Answers being written by the process that replied").set(len(under_way))

    embedder = embedder_state()
    gauge("embedder_available", "Whether search can use vectors").set(embedder.available)
    gauge("articles_awaiting_vectors", "Articles found by keywords only").set(embedder.pending)
    jobs = gauge("jobs", "Background jobs", "status")
    with connection.cursor() as cursor:
        cursor.execute("SELECT status::text, count(*) FROM procrastinate_jobs GROUP BY 1")
        for status, count in cursor.fetchall():
            jobs.labels(status).set(count)
        cursor.execute("SELECT count(*) FROM procrastinate_workers WHERE last_heartbeat > now() - interval '30 s'")
        gauge("workers", "Job workers with a recent heartbeat").set(cursor.fetchone()[0])
    return generate_latest(registry)
