"""Laws and article numbers that a claim names."""

import re
from dataclasses import dataclass

from chat.citations.checker.lexicon import pattern
from chat.citations.checker.provisions import Source
from knowledge.text.clause_numbers import CLAUSE_OR_ARTICLE, ClauseNumber, clauses_named, number_of
from knowledge.text.titles import QUOTED_TITLE, names_title, title_key

_LAW = pattern("claims.law")
_PARAGRAPH = pattern("claims.paragraph")
_MENTION = re.compile(f"{QUOTED_TITLE.pattern}|{CLAUSE_OR_ARTICLE.pattern}")
_TRAILING = re.compile(rf"(?: |的|中|明确|相关|有关|之|规定|指出|{_PARAGRAPH.pattern})*")


@dataclass(frozen=True)
class Reference:
    written: str
    title: str = ""
    article: ClauseNumber | None = None

    def names(self, source: Source) -> bool:
        return (not self.title or names_title(self.title, source.passage.document)) and (
            not self.article or self.article in clauses_named(source.passage.clause)
        )

    def is_mentioned_in(self, source: Source) -> bool:
        """Articles cite other articles, and a guide names its legal basis."""
        titled = title_key(self.title) in source.text or names_title(self.title, source.passage.document)
        return titled and (not self.article or self.article in clauses_named(source.text))


def read_references(text: str, titles: list[str]) -> tuple[list[Reference], str]:
    """The references in folded text, and that text with spaces in their place."""
    references: list[Reference] = []
    rest, title = text, ""
    for match in _MENTION.finditer(text):
        if match["title"]:
            if not _LAW.search(match["title"]) and title_key(match["title"]) not in titles:
                continue  # a form or certificate
            title = match["title"]
            references.append(Reference(match[0], title))
        else:
            named = f"《{title}》" if title else ""
            references.append(Reference(named + match[0], title, number_of(match)))
        trailing = _TRAILING.match(text, match.end())
        end = trailing.end() if trailing else match.end()
        rest = rest[: match.start()] + " " * (end - match.start()) + rest[end:]
    return references, rest
