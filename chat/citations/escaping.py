"""Keeps text as text in Markdown."""

import re
from urllib.parse import quote

# Controls, invisible and direction-changing characters, surrogates, private use and non-characters.
UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u2028-\u202e\u2060-\u206f\ud800-\uf8ff"
    "\ufdd0-\ufdef\ufeff\ufff9-\ufffc\ufffe\uffff\U000e0000-\U0010ffff]"
)
_INLINE_SYNTAX = re.compile(r"[\\`*\[\]|]|(?<![^\W_])_|_(?![^\W_])")
# An opening parenthesis would make a link out of a marker before it.
_BLOCK_SYNTAX = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#>(]|[-+](?:[- ]|$)))")
_WEB_MARKER = re.compile(r"【(?=\s*(?:来源|【))([^【】]*)(】?)")
_MARKER_SAFE = str.maketrans("[]<>|:`*\\【】", "［］＜＞｜：｀＊＼〔〕")


def one_line(text: str) -> str:
    return " ".join(UNPRINTABLE.sub("", text).split())


def escape_inline(text: str) -> str:
    """Escapes part of a line."""
    text = _WEB_MARKER.sub(lambda found: f"〔{found[1]}{'〕' if found[2] else ''}", text)
    text = re.sub(r"&(?=#?\w+;)", "&amp;", text)
    text = re.sub(r"<(?=[A-Za-z/!?])", "&lt;", text)
    text = re.sub(r"~(?=~)|^=(?==*$)", lambda found: f"&#{ord(found[0])};", text)
    return _INLINE_SYNTAX.sub(r"\\\g<0>", text)


def escape_line_start(markdown: str) -> str:
    return _BLOCK_SYNTAX.sub(r"\g<0>\\", markdown)


def escape_markdown(text: str) -> str:
    """One line of Markdown that reads as `text` and holds no markup, HTML or marker."""
    return escape_line_start(escape_inline(one_line(text)))


def marker_field(text: str) -> str:
    """A title, clause or name that cannot break out of its marker."""
    return one_line(text).translate(_MARKER_SAFE)


def link_target(url: str) -> str:
    """The address as Markdown can hold it, or "" if it is not a web address or a path."""
    url = one_line(url)
    if not re.match(r"https?://|/", url, re.IGNORECASE):
        return ""
    return re.sub(r"[ ()<>\[\]\\`*|\"'【】]", lambda found: quote(found[0]), url)


def link(markdown: str, url: str) -> str:
    target = link_target(url)
    return f"[{markdown}]({target})" if target else markdown
