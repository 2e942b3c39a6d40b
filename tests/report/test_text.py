from hypothesis import given
from hypothesis import strategies as st

from renyi.report.text import grid, interval


@given(st.floats(0, 100), st.floats(0, 1), st.integers(2, 13))
def test_a_printed_interval_contains_the_real_one(lower, width, digits):
    printed_lower, printed_upper = map(float, interval(lower, lower + width, digits).strip("[]").split(","))
    assert printed_lower <= lower <= lower + width <= printed_upper <= lower + width + 2 * 10**-digits


def test_users_text_stays_text_and_aligned():
    rows = [("[red]\x1b[2J", "1"), ("語e\u0301", "22")]
    assert grid(rows, left=1) == "[red]\\x1b[2J   1\n語e\u0301           22"
