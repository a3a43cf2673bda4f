from datetime import date

import pytest

from markets.models import Trader
from markets.reports.portfolio import value_portfolio
from markets.reports.seasons import list_seasons, standing_of, standings
from markets.trading.traders import set_hidden
from tests.factories import make_user
from tests.markets.helpers import assert_books_agree, order, settle

MARCH, APRIL = date(2026, 3, 1), date(2026, 4, 1)


def table(season=None):
    return [(row.rank, row.trader.user, row.gain) for row in standings(season)]


@pytest.mark.slow
def test_each_month_ranks_by_credits_gained_since_the_month_before(agent):
    bull, bear = make_user(), make_user()
    order(bull, "buy", 20)
    settle(agent=80)
    settle(date(2026, 3, 31), agent=200)
    march = value_portfolio(bull).gain
    order(bear, "short", 5)
    settle(APRIL, agent=0)
    settle(agent=0)
    bull_gain, bear_gain = value_portfolio(bull).gain, value_portfolio(bear).gain
    assert list_seasons() == [APRIL, MARCH]
    assert table(MARCH) == [(1, bull, march)]
    assert table(APRIL) == [(1, bear, bear_gain), (2, bull, bull_gain - march)]
    assert table() == [(1, bull, bull_gain), (2, bear, bear_gain)]
    assert (standing_of(bull, APRIL).rank, standing_of(bear, MARCH)) == (2, None)
    assert table(date(2026, 5, 1)) == []
    assert_books_agree()


def test_only_those_who_have_traded_and_are_neither_hidden_nor_excluded_are_ranked(agent):
    shy, cheat, refused, first, second = (make_user() for _ in range(5))
    for user in (shy, cheat, first, second):
        order(user, "buy", 1)
        order(user, "sell", 1)
    order(refused, "sell", 1)
    settle(agent=50)
    set_hidden(shy, True)
    Trader.objects.filter(user=cheat).update(excluded=True)
    assert [row[:2] for row in table()] == [(1, first), (1, second)]
    set_hidden(shy, False)
    assert len(table(MARCH)) == 3
