import json

import pytest
from django.db.models import Sum

from markets.lifecycle.settlement import settle_due
from markets.models import Entry, Order, Position, Snapshot, Trader
from markets.pricing.errors import MarketError
from markets.reports.export import export_market_data
from markets.trading.traders import close_account
from tests.factories import make_user
from tests.markets.helpers import assert_books_agree, count, open_agent, order, settle, stock


@pytest.fixture
def trading(user):
    open_agent(quux=10)
    order(user, "buy", 20, key="mine")
    order(user, "short", 20, "quux")
    settle(agent=80, quux=10)


def test_an_account_closes_even_while_the_market_is_closed(user, trading):
    count(agent=50)
    queued, price = order(user, "buy", 1), stock().price
    close_account(user)
    close_account(user)
    with pytest.raises(MarketError, match="closed"):
        order(user, "buy", 1)
    user.delete()
    assert stock().price < price
    settle_due()
    trader = Trader.objects.get()
    assert (str(trader), trader.cash) == (f"Former trader {trader.pk}", 0)
    assert Order.objects.get(pk=queued.pk).status == "cancelled"
    assert not Order.objects.exclude(key=None).exists()
    assert (Position.objects.count(), Snapshot.objects.count()) == (0, 0)
    assert Entry.objects.filter(account="house").aggregate(total=Sum("amount"))["total"] == 0
    assert_books_agree()


def test_deleting_a_user_outright_keeps_the_ledger_and_closes_the_account_later(user, trading):
    entries = Entry.objects.count()
    user.delete()
    assert Entry.objects.count() == entries
    settle_due()
    assert not Position.objects.exists()
    assert_books_agree()


def test_the_export_holds_all_of_a_users_trading_and_nobody_elses(user, trading):
    order(make_user(), "buy", 7)
    data = json.loads(json.dumps(export_market_data(user)))
    assert [(row["word"], row["kind"]) for row in data["transfers"]] == [
        ("quux", "short"),
        ("agent", "buy"),
        (None, "grant"),
    ]
    assert [row["shares"] for row in data["positions"]] == ["20.0000", "-20.0000"]
    assert [row["status"] for row in data["orders"]] == ["filled", "filled"]
    assert [row["day"] for row in data["worth_by_listing"]] == ["2026-03-02"]
    assert export_market_data(make_user())["cash"] == "10000.00"
