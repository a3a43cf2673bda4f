"""The example in docs/readers/market.md, figure by figure."""

from decimal import Decimal

from markets.pricing.arithmetic import Count, Curve, pull, pull_weight
from markets.reports.portfolio import latest_results, value_portfolio
from tests.factories import make_user
from tests.markets.helpers import order, settle, stock


def price():
    return str(round(stock().price, 4))


def test_the_worked_example(agent):
    a, b = make_user(), make_user()
    assert stock().curve == Curve(price=50, index=50, depth=5000)

    assert order(a, "buy", 20).credits == Decimal("1002.01")
    assert price() == "50.2004"
    assert (value_portfolio(a).cash, value_portfolio(a).worth) == (
        Decimal("8997.99"),
        Decimal("9999.99"),
    )

    assert order(b, "short", 10).credits == Decimal("501.50")
    assert (value_portfolio(b).locked, value_portfolio(b).cash) == (1500, Decimal("9001.50"))
    assert price() == "50.1001"

    worth_before = value_portfolio(a).worth
    settle(agent=80)
    assert (stock().index, price()) == (52, "52.0934")
    [result] = latest_results(a)
    assert (result.tick.mentions, result.tick.papers) == (80, 1000)
    assert result.change == value_portfolio(a).worth - worth_before == Decimal("39.78")

    assert order(a, "sell", 20).credits == Decimal("1039.78")
    assert (value_portfolio(a).cash, price()) == (Decimal("10037.77"), "51.8855")

    assert order(b, "cover", 10).credits == Decimal("519.38")
    assert (value_portfolio(b).cash, price()) == (Decimal("9982.12"), "51.9893")
    assert value_portfolio(a).positions == value_portfolio(b).positions == []


def test_one_listing_says_less_about_a_rarer_word():
    assert pull_weight(1000, Decimal(4)) == Decimal("0.04")
    assert pull(Decimal(4), Decimal(4), Count(1000, 9)) == (Decimal("4.2"), Decimal("4.2"))
