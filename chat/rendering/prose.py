"""Markdown to HTML, with raw HTML and images off and only known links."""

import html
from collections.abc import Collection

import bleach
import markdown

TAGS = {
    *("p", "br", "hr", "strong", "em", "a", "blockquote", "h3", "h4", "h5", "h6"),
    *("ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"),
}
UNWANTED_INLINE = ["html", "image_link", "image_reference", "short_image_ref", "autolink", "automail", "backtick"]


def to_html(text: str, links: Collection[str]) -> str:
    converter = markdown.Markdown(
        extensions=["tables", "sane_lists", "nl2br", "toc"],
        # The page has its own h1 and h2.
        extension_configs={"toc": {"baselevel": 3, "marker": ""}},
    )
    converter.preprocessors.deregister("html_block")
    for block in ["code", "reference"]:
        converter.parser.blockprocessors.deregister(block)
    for pattern in UNWANTED_INLINE:
        converter.inlinePatterns.deregister(pattern)
    return cleaned(converter.convert(text), links)


def cleaned(markup: str, links: Collection[str]) -> str:
    def keeps(tag: str, name: str, value: str) -> bool:
        return (tag, name) == ("ol", "start") or ((tag, name) == ("a", "href") and html.unescape(value) in links)

    return bleach.clean(markup, tags=TAGS, attributes=keeps, protocols={"http", "https"}, strip=True)
