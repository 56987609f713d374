"""One certificate's rules never answer for another, however alike their words: 丢失, 补领, 工本费."""

from knowledge.models import Article
from knowledge.search.hits import Hit
from knowledge.search.index.standing import read_title
from knowledge.search.question.matter import WORDS, is_paper, papers_handled, papers_named, particulars, treats
from knowledge.search.question.query import Concept, Query
from knowledge.search.terms import heading_of, label_of
from knowledge.text.spelling import normalize

# An article with this much of what else the question mentions may be its answer, whatever paper came up.
OTHER_MATTER = 1.0


def about_the_paper(query: Query, hits: list[Hit]) -> list[Hit]:
    """If the question is about getting or keeping a paper, the hits from documents that treat it."""
    if not (papers := papers_handled(query)):
        return hits
    headings = {hit.article.pk: _heading(hit.article) for hit in hits}
    texts = {hit.article.pk: normalize(hit.article.text) for hit in hits}
    names = [name for paper in papers for at, name in enumerate(paper.spellings) if at < 2 or is_paper(name)]
    treating = [
        hit for hit in hits if any(n in headings[hit.article.pk] or treats(texts[hit.article.pk], n) for n in names)
    ]
    # A statute that lists the paper among the uses of another does not treat it.
    treating = [hit for hit in treating if not _is_of_another_paper(hit.article, headings[hit.article.pk], names)]
    stems = [stem for name in names if len(stem := WORDS["paper_ending"].sub("", name)) > 1]
    treating = treating or [hit for hit in hits if any(stem in headings[hit.article.pk] for stem in stems)]
    documents = {
        hit.article.document_id for hit in treating if not WORDS["asking"].search(normalize(hit.article.clause))
    }
    named = "".join(paper.spellings[0] for paper in papers_named(query))
    others = [concept for concept in particulars(query) if concept.spellings[0] not in named]
    return [
        hit
        for hit in hits
        if hit in treating
        or hit.article.document_id in documents
        or _holds(others, headings[hit.article.pk], texts[hit.article.pk])
    ]


def _heading(article: Article) -> str:
    return normalize(f"{heading_of(article)}\n{label_of(article)}\n{article.phrasings}")


def _is_of_another_paper(article: Article, heading: str, names: list[str]) -> bool:
    matter = read_title(article.document.title).matter
    return is_paper(matter) and not any(name in heading for name in names)


def _holds(concepts: list[Concept], heading: str, text: str) -> bool:
    if any(concept.subject and concept.presence(heading) == 1 for concept in concepts):
        return True
    return sum(concept.weight for concept in concepts if concept.presence(heading + text) == 1) >= OTHER_MATTER
