"""What must hold for any sequence of trades by any group of accounts."""

from decimal import Decimal

import pytest
from django.db import transaction
from django.db.models import Sum
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from markets.models import Entry, Side, Trader
from markets.pricing.arithmetic import GRANT, Count, Curve, pull
from markets.pricing.holdings import Holding, close_at_index
from markets.trading.quotes import Ticket, quote_ticket
from papers.models import Term
from tests.factories import make_user
from tests.markets.helpers import assert_books_agree, open_agent, order, settle

shares = st.integers(1, 60).map(Decimal) | st.decimals("0.0001", "0.01", places=4)
orders = st.tuples(st.integers(0, 2), st.sampled_from(list(Side)), shares)


class Table:
    """Three accounts and one word, in a market shallow enough for them to reach the band."""

    def __init__(self, rate):
        self.curve = Curve(Decimal(rate), Decimal(rate), Decimal(5000) / rate)
        self.cash, self.holdings = [GRANT] * 3, [Holding()] * 3

    def trade(self, who, side, size):
        held = self.holdings[who].shares
        if (side == Side.SELL and held > 0) or (side == Side.COVER and held < 0):
            size = min(size, abs(held))
        quote = quote_ticket(Ticket(side, size), self.curve, self.holdings[who], self.cash[who])
        if quote.ok:
            self.apply(who, quote.deal)
        return quote

    def apply(self, who, deal):
        self.cash[who] += deal.cash
        self.holdings[who] = deal.holding
        self.curve = Curve(deal.price, self.curve.index, self.curve.depth)

    def settle(self, mentions):
        index, price = pull(self.curve.index, self.curve.price, Count(1000, mentions))
        self.curve = Curve(price, index, self.curve.depth)
        for who, holding in enumerate(self.holdings):
            if holding.is_stopped_out(index):
                self.apply(who, close_at_index(self.curve, holding))


@settings(max_examples=300)
@given(st.sampled_from([1, 7, 50, 333]), st.lists(orders | st.none(), min_size=5, max_size=40))
def test_no_group_gains_while_the_rate_is_constant(rate, steps):
    table = Table(rate)
    for step in steps:
        table.trade(*step) if step else table.settle(rate)
        wealth = sum(table.cash) + sum(held.lock + held.shares * rate for held in table.holdings)
        assert wealth <= 3 * GRANT


@pytest.mark.slow
@settings(max_examples=300)
@given(st.lists(orders | st.integers(0, 400), min_size=5, max_size=40))
def test_a_lock_always_pays_for_its_cover(steps):
    table = Table(50)
    for step in steps:
        table.settle(step) if isinstance(step, int) else table.trade(*step)
        assert min(table.cash) >= 0
        for holding in table.holdings:
            if holding.shares < 0:
                cover = Ticket(Side.COVER, -holding.shares)
                assert quote_ticket(cover, table.curve, holding, Decimal(0)).code in {"", "band"}


@given(st.sampled_from([Side.BUY, Side.SHORT]), st.lists(shares, min_size=1, max_size=10))
def test_moving_a_price_adds_nothing_to_ones_own_worth(side, sizes):
    table = Table(50)
    for size in sizes:
        table.trade(0, side, size)
        assert table.cash[0] + table.holdings[0].worth(table.curve) <= GRANT


@given(st.decimals("0.01", 2000, places=2), st.decimals("0.1", 900, places=6))
def test_an_order_by_credits_never_rounds_against_the_house(amount, price):
    curve = Curve(price, price, 250_000 / price)
    bought = quote_ticket(Ticket(Side.BUY, credits=amount), curve, Holding(), GRANT)
    sold = quote_ticket(Ticket(Side.SHORT, credits=amount), curve, Holding(), GRANT)
    slack = price * Decimal("0.00011")
    assert amount - slack <= bought.credits <= amount <= sold.credits <= amount + slack


@pytest.mark.slow
@pytest.mark.django_db
@settings(max_examples=10, suppress_health_check=[HealthCheck.too_slow])
@given(st.lists(orders | st.sampled_from([0, 50, 900]), min_size=10, max_size=20))
def test_the_ledger_sums_to_zero_and_no_cash_goes_negative(steps):
    Term.objects.exclude(slug="agent").delete()  # Counting them all is slow.
    with transaction.atomic():
        open_agent()
        users = [make_user() for _ in range(3)]
        for step in steps:
            settle(agent=step) if isinstance(step, int) else order(users[step[0]], *step[1:])
            assert not Entry.objects.aggregate(total=Sum("amount"))["total"]
            assert all(trader.cash >= 0 for trader in Trader.objects.all())
        assert_books_agree()
        transaction.set_rollback(True)
