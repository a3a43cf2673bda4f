"""The leaderboard's three strategies, which are worked out from the prices."""

from datetime import date
from decimal import Decimal

import pytest

from markets.lifecycle.curation import retire_word
from markets.lifecycle.settlement import settle_due
from markets.models import Order, Trader
from markets.reports.strategies import list_benchmarks
from tests.markets.helpers import FRIDAY_BEFORE, count, open_agent, settle, word
from tests.pages import texts

pytestmark = pytest.mark.django_db

MARCH, APRIL = date(2026, 3, 1), date(2026, 4, 1)


@pytest.fixture
def _two_months():
    """In March "agent" gains 20% and "torus" stands still. In April they gain 10% and lose 5%."""
    open_agent(torus=100)
    settle(date(2026, 3, 16), agent=200, torus=100)
    settle(APRIL, agent=150, torus=25)


def gains(season=None):
    return [round(benchmark.gain) for benchmark in list_benchmarks(season)]


@pytest.mark.usefixtures("_two_months")
def test_each_month_starts_from_what_the_last_one_left():
    assert gains(MARCH) == [1000, 0, 0]
    assert gains(APRIL) == [275, 1000, -500]
    assert gains() == [1275, 1000, -500]
    assert not Trader.objects.exists()
    assert not Order.objects.exists()


@pytest.mark.usefixtures("_two_months")
def test_they_are_labelled_on_the_page_and_given_by_the_api(client):
    rows = texts(client.get("/leaderboard/"), ".is-benchmark")
    assert rows[2] == "– Bet against the risers Benchmark −500.00 9,500.00"
    assert len(rows) == 6
    first = client.get("/api/v1/leaderboard/benchmarks?season=2026-03").json()["items"][0]
    assert (first["name"], Decimal(first["gain"])) == ("Hold everything", 1000)
    assert client.get("/api/v1/leaderboard/benchmarks?season=2031-03").json()["items"] == []


def test_a_word_that_opens_in_the_month_waits_for_the_next_and_a_retired_one_still_counts():
    open_agent(torus=100)
    settle(agent=200, torus=100, quux=500)
    retire_word(word("agent"))
    settle(torus=100, quux=900)
    assert gains(MARCH)[0] == 1000


def test_before_any_settlement_they_show_the_replayed_past(client):
    for day in range(2, 12):
        count(date(2026, 2, day), history=True, agent=50)
    count(date(2026, 2, 12), history=True, agent=200)
    settle_due()
    rows = texts(client.get("/leaderboard/"), ".is-benchmark")
    # Eleven days have no month before them, from which to choose risers.
    assert rows == ["– Hold everything Benchmark +2,000.00 12,000.00"]


def test_holding_everything_leaves_out_a_word_that_was_too_rare_to_buy():
    count(FRIDAY_BEFORE, papers=100_000, history=True, agent=5000, relic=1)
    settle_due()
    settle(date(2026, 3, 16), agent=200, relic=5)
    assert gains(MARCH)[0] == 2000
