import cn2an
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.text.clause_numbers import ClauseNumber, clause_number, clause_pattern, clauses_named, number_of
from knowledge.text.numerals import to_amount, to_chinese, to_number

seeded = settings(derandomize=True, max_examples=300, deadline=None)


@seeded
@given(st.integers(1, 999_999_999_999))
def test_any_number_reads_back_from_another_library_s_spelling(number):
    assert to_number(cn2an.an2cn(number)) == to_amount(cn2an.an2cn(number)) == to_amount(f"{number:,}") == number


@pytest.mark.parametrize(
    ("numeral", "value"),
    [
        ("1.5万", 15_000),
        ("三点零五", 3.05),
        ("一万五", 15_000),
        ("两百五", 250),
        ("一百零五", 105),
        ("3千", 3000),
        ("3百万", 3_000_000),
        ("廿三", 23),
        ("二〇一五", 2015),
        ("twenty-one", 21),
    ],
)
def test_amounts_as_people_say_them(numeral, value):
    assert to_amount(numeral) == value


@pytest.mark.parametrize("numeral", ["三三两两", "二三十", "十五六"])
def test_a_rough_count_is_no_amount(numeral):
    with pytest.raises(ValueError, match=numeral):
        to_amount(numeral)


@seeded
@given(st.integers(1, 9999), st.integers(0, 30), st.sampled_from(["", " "]), st.sampled_from("条條"), st.data())
def test_a_clause_number_is_the_same_in_every_spelling(number, insertion, space, ending, data):
    full_width = str.maketrans("0123456789", "０１２３４５６７８９")
    spellings = st.sampled_from([to_chinese, str, lambda value: str(value).translate(full_width)])
    written = f"第{space}{data.draw(spellings)(number)}{space}{ending}"
    written += f"之{data.draw(spellings)(insertion)}" if insertion else ""
    expected = ClauseNumber(number, insertion)
    assert clause_number(written) == clause_number(str(expected)) == expected
    assert clauses_named(f"依照{written}办理") == {expected}


def test_damaged_and_english_labels_are_read_only_on_request():
    assert clause_number("第十二 申请人") is clause_number("Article 12") is None
    assert number_of(clause_pattern(damaged=True).match("第十二 申请人")) == (12, 0)
    assert clauses_named("under Article 12") == {(12, 0)}
