from datetime import date, time, timedelta
from decimal import Decimal

import pytest

from markets.lifecycle.settlement import settle_due
from markets.models import Order
from markets.pricing.errors import MarketError
from markets.reports.portfolio import value_portfolio
from markets.status.hours import market_hours
from markets.trading import orders
from markets.trading.orders import cancel_order
from papers.arxiv.calendar import eastern
from papers.models import Listing
from tests.factories import MONDAY, make_user
from tests.markets.helpers import assert_books_agree, count, order, settle, stock

SUNDAY = MONDAY - timedelta(days=1)
CLOSING = eastern(SUNDAY, time(20))


@pytest.fixture(autouse=True)
def _sunday_evening(agent, settings, time_machine):
    settings.ARXIV_FETCH = True
    time_machine.move_to(CLOSING, tick=False)


def statuses():
    return list(Order.objects.order_by("pk").values_list("status", "code"))


def test_the_market_closes_at_the_announcement_and_reopens_once_it_has_settled(time_machine):
    time_machine.move_to(CLOSING - timedelta(seconds=1))
    assert (market_hours().open, market_hours().changes_at) == (True, CLOSING)
    time_machine.move_to(CLOSING)
    hours = market_hours()
    assert (hours.open, hours.changes_at) == (False, eastern(MONDAY, time(0)))
    assert "Monday 2 March" in hours.reason
    count(agent=50)
    assert not market_hours().open
    settle_due()
    assert (market_hours().open, market_hours().changes_at) == (True, eastern(MONDAY, time(20)))


@pytest.mark.slow
def test_a_site_that_was_off_for_a_week_wakes_up_closed_and_queues_until_it_has_caught_up(
    user, time_machine
):
    time_machine.move_to(eastern(date(2026, 3, 7), time(12)))
    order(user, "buy", 1)
    for _ in range(4):
        settle(agent=50)
        assert (market_hours().open, statuses()) == (False, [("queued", "closed")])
    settle(agent=50)
    assert statuses() == [("filled", "")]
    assert market_hours().changes_at == eastern(date(2026, 3, 8), time(20))


def test_with_fetching_off_the_market_stays_open(settings):
    settings.ARXIV_FETCH = False
    assert (market_hours().open, market_hours().changes_at) == (True, None)


def test_the_queue_reserves_nothing_and_fills_oldest_first_at_the_new_price(user):
    first, _ = order(user, "buy", 120), order(user, "buy", 120)
    order(user, "sell", 100)
    assert (value_portfolio(user).cash, stock().price) == (10_000, 50)
    settle(agent=65)
    assert statuses() == [("filled", ""), ("refused", "cash"), ("filled", "")]
    first.refresh_from_db()
    assert first.credits == Decimal("6194.04")
    assert_books_agree()


def test_a_queued_order_is_held_to_five_per_cent_of_its_quote_unless_it_has_a_limit(user):
    assert order(user, "buy", 20).limit == Decimal("52.605525")
    order(user, "buy", 20, limit=60)
    settle(agent=95)
    assert statuses() == [("refused", "limit"), ("filled", "")]


def test_only_its_owner_can_cancel_an_order_and_only_while_it_is_queued(user):
    unwanted, wanted = order(user, "buy", 1), order(user, "buy", 2)
    with pytest.raises(Order.DoesNotExist):
        cancel_order(make_user(), wanted.pk)
    assert cancel_order(user, unwanted.pk) == cancel_order(user, unwanted.pk)
    settle(agent=50)
    assert statuses() == [("cancelled", ""), ("filled", "")]
    with pytest.raises(MarketError, match="already been filled"):
        cancel_order(user, wanted.pk)


def test_a_holiday_reopens_the_market_and_a_new_order_does_not_jump_the_queue(user):
    queued = order(user, "buy", 20)
    Listing.objects.create(day=MONDAY, status="none")
    late = order(make_user(), "buy", 20)
    queued.refresh_from_db()
    assert (queued.credits, late.credits) == (Decimal("1002.01"), Decimal("1006.02"))


def test_a_trader_can_queue_only_so_many_orders(user, monkeypatch):
    monkeypatch.setattr(orders, "MAX_QUEUED", 2)
    assert [order(user, "buy", 1).code for _ in range(3)] == ["closed", "closed", "queue_full"]
