from datetime import date, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from chat.citations.checker.inference.equations import read_equations
from chat.citations.checker.inference.quantities import Day, Quantity, read_quantities
from knowledge.text.spelling import fold

seeded = settings(derandomize=True, max_examples=200, deadline=None)
numbers = st.integers(1, 9999).map(lambda number: (str(number), number))
SIGNS = {"+": lambda a, b: a + b, "−": lambda a, b: a - b, "×": lambda a, b: a * b}
sums = st.recursive(
    numbers,
    lambda inner: st.builds(
        lambda a, sign, b, space: (f"（{a[0]}{space}{sign}{space}{b[0]}）", SIGNS[sign](a[1], b[1])),
        inner,
        st.sampled_from(list(SIGNS)),
        inner,
        st.sampled_from(["", " "]),
    ),
    max_leaves=3,
)


@seeded
@given(sums, numbers, st.sampled_from(["", "元"]))
def test_a_written_sum_holds_exactly_when_it_is_right(part, factor, unit):
    value = abs(part[1]) * 2 + part[1] * 1 + factor[1]
    left = f"{abs(part[1])}{unit} × 2 + {part[0]} + {factor[0]}{unit}"
    for stated in (value, value + 1):
        [equation] = read_equations(fold(f"合计：{left} = {stated}元。"))
        assert equation.correct == (None if stated == value else value)


@seeded
@given(st.text("0123456789.,%万元月 ()+-−×*/÷=≈"))
def test_any_run_of_signs_is_read_within_its_text(text):
    assert all(0 <= each.start < each.end <= len(text) for each in [*read_equations(text), *read_quantities(text)])


def test_dates_ranges_and_phone_numbers_are_no_sums():
    assert list(read_equations("2024-03-01至2024/6/30,3-5个工作日,电话0571-88881234")) == []


def test_a_result_may_be_rounded_but_not_wrong():
    results = [next(read_equations(f"1000 ÷ 3 = {stated}元")).correct for stated in ("333", "333.33", "335")]
    assert [result is None for result in results] == [True, True, False]


def test_years_and_months_make_one_period():
    assert [each.value for each in read_quantities("干了3年8个月,又干了两年零三个月")] == [44, 27]


@seeded
@given(st.dates(date(1990, 1, 1), date(2060, 1, 1)), st.integers(0, 300))
def test_days_are_counted_as_the_calendar_does(first, days):
    last = first + timedelta(days)
    [start], [end] = (read_quantities(f"{day.year}年{day.month}月{day.day}日") for day in (first, last))
    assert isinstance(start, Day)
    assert end.agrees(start.later(days=days))
    assert Quantity(days, "day") in start.until(end)
