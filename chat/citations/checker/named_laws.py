"""Laws and article numbers that a claim names."""

import re
from dataclasses import dataclass

from chat.citations.checker.lexicon import pattern
from chat.citations.checker.provisions import Source
from knowledge.text.figures import number
from knowledge.text.spelling import fold

_LAW = pattern("claims.law")
_ARTICLE = pattern("claims.article")
_PARAGRAPH = pattern("claims.paragraph")
_MENTION = re.compile(rf"《(?P<title>[^《》]{{1,80}}(?:《[^《》]{{1,40}}》[^《》]{{0,40}})?)》|{_ARTICLE.pattern}")
_TRAILING = re.compile(rf"(?: |的|中|明确|相关|有关|之|规定|指出|{_PARAGRAPH.pattern})*")


@dataclass(frozen=True)
class Reference:
    written: str
    title: str = ""
    article: str = ""

    def names(self, source: Source) -> bool:
        return (not self.title or _is_title(self.title, short_title(source.passage.document))) and (
            not self.article or self.article in _articles(fold(source.passage.clause))
        )

    def is_mentioned_in(self, source: Source) -> bool:
        """Articles cite other articles, and a guide names its legal basis."""
        titled = self.title in source.text or _is_title(self.title, short_title(source.passage.document))
        return titled and (not self.article or self.article in _articles(source.text))


def short_title(title: str) -> str:
    return re.sub(r"中华人民共和国|\([^()]*\)|\W", "", fold(title[:200]))


def read_references(text: str, titles: list[str]) -> tuple[list[Reference], str]:
    """The references in folded text, and that text with spaces in their place."""
    references: list[Reference] = []
    rest, title = text, ""
    for match in _MENTION.finditer(text):
        if match["title"]:
            if not _LAW.search(match["title"]) and short_title(match["title"]) not in titles:
                continue  # a form or certificate
            title = short_title(match["title"])
            references.append(Reference(match[0], title))
        else:
            named = f"《{title}》" if title else ""
            references.append(Reference(named + match[0], title, _article(match[0])))
        trailing = _TRAILING.match(text, match.end())
        end = trailing.end() if trailing else match.end()
        rest = rest[: match.start()] + " " * (end - match.start()) + rest[end:]
    return references, rest


def _is_title(named: str, title: str) -> bool:
    """People shorten titles by leaving characters out, but 劳动法 is not 劳动合同法, nor a law its 实施条例."""
    if named == title or (len(named) > 2 and title.endswith(named)):
        return True
    letters = iter(title)
    if len(title) > 12:
        return len(named) > 4 and all(letter in title for letter in named.replace("司法", ""))
    same_kind = named[-2:] == title[-2:] and ("实施" in named) == ("实施" in title)
    return same_kind and all(letter in letters for letter in named)


def _articles(text: str) -> set[str]:
    return {_article(match[0]) for match in _ARTICLE.finditer(text)}


def _article(written: str) -> str:
    digits, _, addition = re.sub(r"article|[第条 ]", "", written).partition("之")
    try:
        return f"{number(digits)}{addition}"
    except ValueError:
        return written
