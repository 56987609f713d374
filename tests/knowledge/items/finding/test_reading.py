import random

import pytest

from knowledge.items.finding.ranking.postings import Postings
from knowledge.items.finding.reading.everyday import own_words
from knowledge.items.finding.reading.facets import facets_named
from knowledge.items.finding.reading.phrases import Phrases, edges_of
from knowledge.items.finding.reading.typos import Speller
from knowledge.text.spelling import normalize
from tests.knowledge.items.finding.district import NAMES, ranker_of, talk

DISTRICT = ranker_of()


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("协议离昏", "协议离婚"), ("残级证掉了", "残疾证掉了"), ("工商登记", "工商登记"), ("发的票", "发的票")],
)
def test_slips_of_sound_are_mended_and_real_words_are_not(typed, meant):
    assert Speller(["离婚", "残疾证", "工伤", "发票"]).mended(typed) == meant


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("深化改革", []),
        ("想改一下", ["改"]),
        ("电表箱", ["电表"]),
        ("装一个电表", ["装*电表", "电表"]),
        ("装好,电表", ["电表"]),
    ],
)
def test_phrases_are_whole_words_and_gaps_stay_in_their_clause(text, found):
    assert [each.phrase for each in Phrases(["改", "电表", "装*电表"]).found_in(text, edges_of(text))] == found


@pytest.mark.parametrize(
    ("text", "facets"),
    [("证丢了", {"lost"}), ("证没丢,是过期", {"expired"}), ("眼睛看不见了", set()), ("办到哪了", {"progress"})],
)
def test_facets_of_a_message(text, facets):
    assert {facet.name for facet in DISTRICT.read(text).facets} == facets


def test_facets_of_a_name():
    assert {facet.name for facet in facets_named("外国人证件遗失补发申领")} == {"foreign", "lost"}


def test_every_everyday_phrase_is_spelt_as_a_normalized_message_is():
    assert [phrase for phrase, official in own_words().items() if normalize(phrase) != phrase or not official] == []


def test_postings_agree_with_a_plain_search():
    chance = random.Random(1)
    texts = ["".join(chance.choices("甲乙丙丁a𠀀", k=chance.randrange(8))) for _ in range(50)]
    postings = Postings(texts)
    for _ in range(100):
        word = "".join(chance.choices("甲乙丙丁戊a𠀀", k=chance.randint(1, 2)))
        assert postings.holding({word: 1.0}).tolist() == [float(word in text) for text in texts]


def test_any_jumble_of_words_gets_a_ranking():
    chance = random.Random(2)
    pieces = [*NAMES[::5], *list(own_words())[::40], *"那呢吗的丢改，？ *(\\\n\x00ß①İ😀", "多少钱", "在哪", "另外"]
    for _ in range(150):
        messages = ["".join(chance.choices(pieces, k=chance.randrange(6))) for _ in range(chance.randint(1, 3))]
        _, menu, fields = talk(DISTRICT, *messages)
        assert len(set(menu)) == len(menu) > 0
        assert len(set(fields)) == len(fields)
