"""Which of the ranked articles are quoted, and which more a model gets to see."""

from knowledge.search.hits import Hit, Retrieval
from knowledge.search.index.collection import Collection
from knowledge.search.ranking.candidates import articles_at
from knowledge.search.ranking.named_articles import referred_rows
from knowledge.search.ranking.scoring import PLACE
from knowledge.search.ranking.sides import ASKED_SIDE, SIDE, STAGE

PASSAGES, REFERRED_PASSAGES = 6, 4
# The right article is nearly always among this many, and a model can tell which it is.
PASSAGES_FOR_A_MODEL = 15
# A hit this far behind the best is not worth quoting.
BEHIND = 0.7
PLAINLY = 0.9


def passages(collection: Collection, ranked: list[Hit]) -> Retrieval:
    if not ranked:
        return Retrieval([])
    near = _of_the_askers_place(ranked)
    close = [hit for hit in near[:PASSAGES] if hit.score >= ranked[0].score - BEHIND]
    hits = with_referred(collection, _to_the_point(close))
    return Retrieval(hits, further=once(hits + near)[len(hits) : PASSAGES_FOR_A_MODEL])


def named_hits(collection: Collection, rows: list[int], others: list[Hit], reason: str = "点名的条文") -> list[Hit]:
    score = 1 + (others[0].score if others else 0.0)
    return [Hit(article, score, {reason: score}) for article in articles_at(collection, rows).values()]


def with_referred(collection: Collection, hits: list[Hit]) -> list[Hit]:
    rows = [row for hit in hits for row in referred_rows(collection, hit.article)]
    articles = articles_at(collection, rows[: PASSAGES + REFERRED_PASSAGES]).values()
    referred = [Hit(article, 0.0, {"被其他条文引用": 0.0}) for article in articles]
    return once(hits + referred)[: len(hits) + REFERRED_PASSAGES]


def once(hits: list[Hit]) -> list[Hit]:
    first: dict[int, Hit] = {}
    for hit in hits:
        first.setdefault(hit.article.pk, hit)
    return list(first.values())


def _to_the_point(hits: list[Hit]) -> list[Hit]:
    """Once the best hit plainly settles the side that was asked about, other sides and stages are only noise."""
    if hits[0].reasons.get(SIDE, 0) < PLAINLY * ASKED_SIDE or STAGE in hits[0].reasons:
        return hits
    return [hit for hit in hits if SIDE in hit.reasons and STAGE not in hit.reasons]


def _of_the_askers_place(ranked: list[Hit]) -> list[Hit]:
    """Leaves off another place's rules when the asker's own were found."""
    is_local = ranked[0].reasons.get(PLACE, 0) > 0
    return [hit for hit in ranked if not (is_local and hit.reasons.get(PLACE, 0) < 0)]
