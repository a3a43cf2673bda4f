import re
from datetime import date, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markets.display.charts import Series, choose_levels, draw_chart, draw_sparkline
from markets.pricing.formatting import show_price, show_signed


def days(count):
    return [date(2026, 3, 2) + timedelta(n) for n in range(count)]


@given(st.lists(st.decimals(-1000, 10**7, places=4), min_size=1, max_size=40))
def test_every_value_falls_inside_the_plot_between_distinct_labels(values):
    chart = draw_chart(days(len(values)), [Series("price", values)])
    points = re.findall(r"[ML](\S+) ([^LMh]+)", chart.strokes[0].path)
    assert len(points) == len(values)
    assert all(0 <= float(number) <= 100 for point in points for number in point)
    assert 2 <= len({level.text for level in chart.levels}) == len(chart.levels) <= 10


def test_levels_are_round_numbers():
    assert choose_levels(43.2, 61.7) == ([40, 45, 50, 55, 60, 65], 0)


def test_a_higher_value_is_drawn_higher_and_a_gap_breaks_the_line():
    chart = draw_chart(days(5), [Series("price", [0, 5, None, 10, 10])])
    assert chart.strokes[0].path == "M0 100h.01L25 50M75 0h.01L100 0"


def test_nothing_to_draw_is_no_chart():
    assert draw_chart(days(2), [Series("price", [None, None])]) is None


def test_a_long_chart_is_labelled_by_month():
    chart = draw_chart(days(120), [Series("price", [1] * 120)])
    assert [label.text for label in chart.dates] == ["Apr", "May", "Jun"]


def test_a_price_that_has_not_moved_is_a_level_sparkline():
    assert draw_sparkline([7.0, 7.0]) == "M0 50 100 50"


@pytest.mark.parametrize(("price", "shown"), [("1234.5", "1,234.50"), ("0.0412", "0.0412")])
def test_a_small_price_keeps_its_digits(price, shown):
    assert show_price(Decimal(price)) == shown


@pytest.mark.parametrize(("amount", "shown"), [("2", "+2.00"), ("-2", "−2.00"), ("-0.001", "0.00")])
def test_a_change_has_a_sign_unless_it_rounds_to_nothing(amount, shown):
    assert show_signed(Decimal(amount)) == shown
