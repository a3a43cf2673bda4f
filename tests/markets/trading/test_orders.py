from decimal import Decimal

import pytest
from django.contrib.auth.models import AnonymousUser

from markets.lifecycle.settlement import settle_due
from markets.models import Entry, Order, Trader, Transfer
from markets.pricing.errors import InvalidOrderError, KeyReusedError
from markets.reports.portfolio import value_portfolio, value_position
from markets.trading.orders import place_order
from markets.trading.quotes import quote_order
from tests.factories import make_user
from tests.markets.helpers import (
    FRIDAY_BEFORE,
    assert_books_agree,
    count,
    open_agent,
    order,
    settle,
    stock,
    word,
)


@pytest.fixture
def shallow(db, settings):
    """A market in which one account can reach the band."""
    settings.MARKET_DEPTH = 5000
    return open_agent()


def test_a_quote_writes_nothing_and_is_what_the_order_then_pays(agent, user):
    quote = quote_order(user, agent, "buy", credits="1,000")
    assert quote == quote_order(AnonymousUser(), agent, "buy", credits=1000)
    assert (Trader.objects.count(), stock().price) == (0, 50)
    assert round(quote.impact, 4) == Decimal("0.4")
    filled = order(user, "buy", credits=1000, limit=quote.average_price)
    assert (filled.shares, filled.credits) == (quote.shares, quote.credits)
    assert (filled.shares, filled.credits) == (Decimal("19.9601"), 1000)
    assert stock().price == quote.price_after


def test_selling_by_credits_brings_at_least_that_much(agent, user):
    order(user, "buy", 20)
    assert order(user, "sell", credits=500).credits == 500
    assert order(user, "sell", credits=600).code == "holding"
    assert order(user, "sell", credits=1_000_000).code == "holding"


def test_a_price_keeps_all_its_digits_in_the_database(agent, user):
    order(user, "buy", 20)
    assert stock().price == 50 * Decimal("0.004").exp()
    assert len(stock().price.as_tuple().digits) == 28


@pytest.mark.parametrize(
    ("held", "side", "amounts", "code", "reason"),
    [
        (
            None,
            "buy",
            {"shares": 200},
            "cash",
            "needs 10,202.70 credits in cash, and you have 10,000",
        ),
        (None, "short", {"shares": 100}, "cash", "needs 10,049.67"),
        (None, "sell", {"shares": 1}, "holding", "You hold 0 shares"),
        (None, "cover", {"shares": 1}, "holding", "You are short 0 shares"),
        ("buy", "sell", {"shares": "10.0001"}, "holding", "You hold 10 shares"),
        ("short", "cover", {"shares": 11}, "holding", "You are short 10 shares"),
        ("buy", "short", {"shares": 1}, "holding", "Sell it before you short"),
        ("short", "buy", {"shares": 1}, "holding", "Cover that before you buy"),
        (
            None,
            "buy",
            {"shares": 20, "limit": "50.1"},
            "limit",
            "50.1005, above your limit of 50.1",
        ),
        ("buy", "sell", {"shares": 5, "limit": 51}, "limit", "below your limit of 51"),
        (None, "short", {"shares": "0.0001"}, "too_small", "less than 0.01"),
        (None, "buy", {"shares": 10**9}, "band", "top of its band"),
        (None, "short", {"credits": 10**9}, "band", "bottom of its band"),
        (None, "sell", {"shares": 10**9}, "holding", "only 0 shares"),
    ],
)
def test_an_order_is_refused_whole_with_the_reason(agent, user, held, side, amounts, code, reason):
    if held:
        order(user, held, 10)
    before = value_portfolio(user), stock().price
    refused = order(user, side, **amounts)
    assert (refused.status, refused.code) == ("refused", code)
    assert reason in refused.reason
    assert (value_portfolio(user), stock().price) == before


def test_all_of_the_cash_can_be_spent(agent, user):
    assert order(user, "buy", credits=10_000).status == "filled"
    assert value_portfolio(user).cash == 0
    assert value_portfolio(user).worth <= 10_000


def test_the_band_stops_buys_and_covers_exactly_where_it_says(shallow, user):
    bear = make_user()
    order(bear, "short", 1)
    assert "room for 41.5465 shares" in order(user, "buy", 42).reason
    assert order(user, "buy", "41.5466").code == "band"
    assert order(user, "buy", "41.5465").status == "filled"
    assert order(bear, "cover", 1).code == "band"


def test_a_holder_may_sell_through_the_floor_that_stops_a_short(shallow, user):
    bear = make_user()
    order(user, "buy", 30)
    assert order(bear, "short", 60).status == "filled"
    assert order(make_user(), "short", 20).code == "band"
    assert order(user, "sell", 30).status == "filled"
    assert stock().price < stock().curve.floor


def test_locks_pool_and_are_released_pro_rata(agent, user):
    order(user, "short", 10)
    settle(agent=80)
    order(user, "short", 10)
    assert value_position(user, agent).lock == 1500 + 1560
    order(user, "cover", 5)
    line = value_position(user, agent)
    assert (line.shares, line.lock, line.closing_side) == (-15, 2295, "cover")
    worth = value_portfolio(user).worth
    order(user, line.closing_side, line.size)
    assert value_portfolio(user).cash == worth
    assert_books_agree()


def test_a_repeated_order_is_charged_once(agent, user):
    first = order(user, "buy", "20", key="once", limit="51")
    assert order(user, "buy", " 20.0 ", key="once", limit="51.00") == first
    assert value_portfolio(user).cash == Decimal("8997.99")
    assert order(make_user(), "buy", 20, key="once") != first


@pytest.mark.parametrize(
    "change", [{"side": "short"}, {"shares": 21}, {"limit": 60}, {"slug": "other"}]
)
def test_a_key_cannot_be_used_for_a_different_order(agent, user, change):
    asked = {"side": "buy", "shares": 20, "key": "once"}
    order(user, **asked)
    with pytest.raises(KeyReusedError):
        order(user, **asked | change)
    assert Order.objects.count() == 1


@pytest.mark.parametrize(
    "fault",
    [{"side": "hold"}, {"shares": ""}, {"credits": 5}, {"key": " "}, {"key": "a\0"}, {"limit": 0}],
)
def test_an_order_that_cannot_be_understood_is_not_recorded(agent, user, fault):
    with pytest.raises(InvalidOrderError):
        order(user, **{"side": "buy", "shares": 1} | fault)
    assert not Order.objects.exists()


def test_a_word_that_has_not_opened_refuses_orders_and_says_why(agent, user):
    word("quux")
    assert "once a listing has used it" in order(user, "buy", 1, "quux").reason


@pytest.mark.parametrize("model", [Transfer, Entry])
def test_the_ledger_cannot_be_edited(agent, user, model):
    order(user, "buy", 1)
    row, rows = model.objects.first(), model.objects.all()
    for edit in (row.save, row.delete, rows.delete, lambda: rows.update(id=1)):
        with pytest.raises(TypeError, match="append-only"):
            edit()


def test_an_order_takes_a_dozen_statements(agent, user, django_assert_max_num_queries):
    order(user, "buy", 1)
    with django_assert_max_num_queries(12 + 2):  # And the test's savepoint.
        assert place_order(user, agent, "buy", shares=1, key="second").status == "filled"


def test_a_word_that_has_sunk_out_of_use_can_only_be_closed_until_papers_use_it(user):
    count(FRIDAY_BEFORE, papers=9500, history=True, relic=1)
    settle_due()
    bear = make_user()
    assert order(user, "buy", 10, "relic").status == "filled"
    assert order(bear, "short", 10, "relic").status == "filled"
    while stock("relic").index >= Decimal("0.1"):
        settle()
    for trader, side in [(user, "buy"), (bear, "short")]:
        refused = order(trader, side, 1, "relic")
        assert (refused.status, refused.code) == ("refused", "not_trading")
        assert "Fewer than 1 paper in 10,000" in refused.reason
    assert order(user, "sell", 10, "relic").status == "filled"
    assert order(bear, "cover", 10, "relic").status == "filled"
    settle(relic=1)
    assert order(user, "buy", 1, "relic").status == "filled"
    assert_books_agree()
