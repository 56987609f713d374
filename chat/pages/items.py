"""A service item's fields, as its public page shows them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from chat.citations.escaping import link_target
from knowledge.items.fields import Field, is_gap
from knowledge.models import Article

# People would take the silence for "none needed", so the page names these even where the catalogue has nothing.
ALWAYS_SHOWN = (Field.CONDITIONS, Field.MATERIALS, Field.TIME, Field.PLACE)
_ORDER = {name.value: at for at, name in enumerate(Field)}
_ADDRESS = re.compile(r"https?://[!-~]+", re.IGNORECASE)


@dataclass(frozen=True)
class ShownField:
    name: str
    html: str = ""  # empty for a gap
    anchor: str = ""
    link: str = ""


def item_context(articles: Sequence[tuple[Article, str]]) -> dict[str, object]:
    fields = [shown_field(article, html) for article, html in articles]
    fields += [ShownField(name) for name in ALWAYS_SHOWN if all(name != each.name for each in fields)]
    phones = (each.text for each, _ in articles if each.clause == Field.PHONE and not is_gap(each.clause, each.text))
    return {"fields": sorted(fields, key=lambda each: _ORDER.get(each.name, len(_ORDER))), "phone": next(phones, "")}


def shown_field(article: Article, html: str) -> ShownField:
    address = _ADDRESS.search(article.text) if article.clause == Field.LINK else None
    shown = "" if is_gap(article.clause, article.text) else html
    return ShownField(article.clause, shown, article.anchor, link_target(address[0]) if address else "")
