from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chat.citations.reply.sentences import Splitter
from knowledge.text.sentences import sentence_runs, sentence_spans

seeded = settings(derandomize=True, max_examples=300, deadline=None)
prose = st.lists(st.sampled_from([*"申请材料。。！？；，“”（）《》.?! ", "No. ", "1.5", "days"]), max_size=40).map(
    "".join
)


def sentences(text, **options):
    return [text[first:last].strip() for first, last in sentence_spans(text, **options)]


@pytest.mark.parametrize(
    "expected",
    [
        ["每本1.5元。", "可以代办吗？", "可以！"],
        ["他说“不收费。请放心。”", "随后离开。"],
        ["带证件（含复印件。）的可以办。"],
        ["See Art. 5 first. ", "It takes 15 days. ", "Ask at https://a.gov.cn/?b=1 today."],
        ["办理时限\n", "十五日"],
    ],
)
def test_sentences(expected):
    assert sentences("".join(expected)) == [sentence.strip() for sentence in expected]


def test_named_rules():
    text = "甲应当申请；乙说“可以。也要登记。”丙不用。"
    assert sentences(text, at_semicolons=True) == ["甲应当申请；", "乙说“可以。也要登记。”", "丙不用。"]
    assert sentences(text, inside_quotes=True) == ["甲应当申请；乙说“可以。", "也要登记。”", "丙不用。"]


def test_a_bracket_that_never_closes_does_not_swallow_the_text():
    assert len(sentences("（" + "申请人应当提交材料。" * 100)) > 70


@seeded
@given(prose, prose, st.booleans(), st.booleans(), st.integers(4, 30))
def test_spans_cover_the_text_within_the_limit(one, other, at_semicolons, inside_quotes, longest):
    text = f"{one}\n{other}"
    spans = list(sentence_spans(text, at_semicolons=at_semicolons, inside_quotes=inside_quotes, longest=longest))
    assert "".join(text[first:last] for first, last in spans) == text == "".join(sentence_runs(text, longest))
    assert all(0 < last - first <= longest for first, last in spans)
    assert all(before[1] == after[0] for before, after in pairwise(spans))


@seeded
@given(prose)
def test_a_streamed_reply_is_cut_like_a_finished_text(text):
    splitter, text = Splitter(), "甲" + text
    streamed = [*(found for character in text for found in splitter.feed(character)), *splitter.close(False)]
    assert [sentence.text for sentence in streamed] == sentences(text)
