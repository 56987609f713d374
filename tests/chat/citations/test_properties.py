import re
from itertools import pairwise

import markdown
from hypothesis import example, given, settings
from hypothesis import strategies as st

from chat.citations.escaping import UNPRINTABLE
from chat.citations.findings import Passage
from chat.citations.pieces import Grounds
from chat.citations.quoting import quote_passages
from chat.citations.reply.sentences import Sentence, Splitter
from chat.citations.verify import verify
from chat.citations.writing import source_list
from tests.chat.citations.support import (
    ADVICE,
    DEADLINE,
    GROUNDS,
    MATERIALS,
    MATERIALS_LEAD,
    RESIDENCE,
    WEB,
    WRONG_DEADLINE,
    blue,
    stream,
    text,
)

WORDS = [
    RESIDENCE,
    DEADLINE,
    WRONG_DEADLINE,
    ADVICE,
    *MATERIALS,
    f"{MATERIALS_LEAD}：\n",
    "加急费500元",
    "您好",
    "先想想",
]
WORDS += ["所需材料", "具体如下：", "来源说明", "Hello there", "e.g", "3", "https://evil.example", "补领居住证 | 50元"]
MARKERS = [
    blue("第四条"),
    "[[AI建议]]",
    "[[推荐应用:社保助手:shebao]]",
    "【来源3】",
    "[[知识库:捏造]]",
    "（来源2）",
    "[1]",
]
HALVES = ["[[知识库:捏造", "[[", "]]", "【来源", "<think>", "</think>", "</th", "](https://evil.example)"]
LAYOUT = [
    "\n",
    "\n\n",
    "\n1. ",
    "\n2. ",
    "\n   - ",
    "\n- ",
    "\n（一）",
    "\n## ",
    "\n> ",
    "\n| ",
    "\n```\n",
    "**",
    "。",
    "。",
]
LAYOUT += ["\n| 材料 | 费用 |\n|---|---|\n| ", *"？!.：；，“”（）()[]【】<>|*_`\\ \t\r\x00\ud800\ue000\ufffc"]
fragments = st.one_of(*map(st.sampled_from, (WORDS, WORDS, MARKERS, HALVES, LAYOUT, LAYOUT)), st.text(max_size=3))
replies = st.lists(fragments, max_size=30).map("".join)
breaks = st.one_of(st.lists(st.integers(0, 300)), st.just(range(2000)))
quick = settings(derandomize=True, deadline=None, max_examples=250, database=None)


def cut(reply, positions):
    return [reply[start:end] for start, end in pairwise([0, *sorted(p for p in positions if p < len(reply)), None])]


@quick
@given(replies, breaks, st.sampled_from([GROUNDS, WEB]))
def test_streamed_equals_unstreamed(reply, positions, grounds):
    checked, pieces, _ = stream(cut(reply, positions), grounds)
    whole = verify(reply, grounds)
    assert (pieces, checked.claims) == (whole.pieces, whole.claims)


@quick
@given(replies, breaks, st.booleans())
def test_a_cut_off_or_held_reply_does_not_depend_on_chunks_either(reply, positions, hold):
    options = {"cut_off": True, "hold_reasoning": hold}
    assert stream(cut(reply, positions), **options)[1] == stream([reply], **options)[1]


@quick
@given(replies)
def test_no_marker_link_or_markup_leaks_into_text(reply):
    pieces = verify(reply, GROUNDS).pieces
    words = "".join(piece.text + piece.tail for piece in pieces)
    assert not re.search(r"\[\[|【来源|知识库:|</?think>|https://evil", words)
    assert not UNPRINTABLE.search(words)
    assert not re.search("<(?:a|img|code|blockquote|hr)", markdown.markdown(text(pieces), extensions=["tables"]))
    assert bool(source_list(pieces, GROUNDS)) == any(piece.evidence or piece.advice or piece.apps for piece in pieces)


@quick
@given(replies)
def test_claims_are_in_order_and_lie_at_their_offsets(reply):
    claims = verify(reply, GROUNDS).claims
    assert all(earlier.end <= later.start for earlier, later in pairwise(claims))
    for claim in claims:
        raw = reply[claim.start : claim.end]
        remaining = iter(raw)
        assert (raw[0], raw[-1]) == (claim.text[0], claim.text[-1])
        assert all(character in remaining for character in claim.text)


@quick
@given(st.text(alphabet='甲乙ab1。！？.“”（）"， '))
def test_splitting_loses_no_words(prose):
    splitter = Splitter()
    sentences = [*splitter.feed(f"甲{prose}"), *splitter.close(truncated=False)]
    assert all(isinstance(sentence, Sentence) for sentence in sentences)
    assert "".join(sentence.text for sentence in sentences).replace(" ", "") == f"甲{prose}".replace(" ", "")


@quick
@given(replies, replies)
def test_any_passage_can_be_quoted_and_checked_against(passage, reply):
    grounds = Grounds("居住证", (Passage("文件", "所需材料", passage),))
    for result in (quote_passages(grounds), verify(reply + passage, grounds)):
        words = "".join(piece.text + piece.tail for piece in result.pieces)
        assert not re.search(r"\[\[|【来源", words)
        assert not UNPRINTABLE.search(words + source_list(result.pieces, grounds))


SCRAPS = [*"||\n\n元议：；，。-1 （）", "材料", "免费", "需要收费", "20元", "之一：", "同时", "（一）", "|---|", "不"]
scraps = st.lists(st.sampled_from(SCRAPS), max_size=8).map("".join)


@settings(quick, max_examples=600)
@given(scraps, scraps, scraps)
@example("|", "", "元")
@example("材料\n|", "", "议\n")
def test_odd_passages_give_evidence_that_lies_within_them(passage, heading, opening):
    grounds = Grounds("", (Passage("文件", heading, passage),))
    for answer in (opening, opening + passage):
        spans = [span for piece in verify(answer, grounds).pieces for span in piece.evidence]
        assert all(span.source == 1 and 0 <= span.start < span.end <= len(passage) for span in spans)
