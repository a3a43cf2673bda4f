"""Real threads, each with its own connection to the real database."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from threading import Barrier

import pytest
from django.db import connection

from markets.audit import audit
from markets.lifecycle.curation import retire_word
from markets.lifecycle.settlement import settle_due
from markets.models import Order, Position, Transfer
from markets.pricing.errors import MarketError
from markets.reports.portfolio import value_portfolio
from markets.trading.orders import cancel_order, run_queue
from markets.trading.traders import close_account
from papers.models import Listing
from tests.factories import MONDAY, make_user
from tests.markets.helpers import assert_books_agree, count, open_agent, order, stock, word

pytestmark = pytest.mark.django_db(transaction=True)

WORDS = ["agent", "quux", "corge", "grault"]


@pytest.fixture(autouse=True)
def _four_words():
    open_agent(quux=50, corge=50, grault=50)


def race(*jobs):
    start = Barrier(len(jobs))

    def run(job):
        try:
            start.wait()
            return job()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def test_a_double_click_by_a_new_user_is_granted_once_and_charged_once():
    user = make_user()
    placed = race(*[partial(order, user, "buy", 20, key="once")] * 8)
    assert len(set(placed)) == 1
    assert Transfer.objects.count() == 2
    assert_books_agree()


def test_orders_on_different_words_never_overspend():
    user = make_user()
    placed = race(*[partial(order, user, "buy", slug=slug, credits=3000) for slug in WORDS * 2])
    assert sorted(each.status for each in placed) == ["filled"] * 3 + ["refused"] * 5
    assert value_portfolio(user).cash == 1000
    assert_books_agree()


def test_orders_on_one_word_each_pay_the_price_that_the_last_one_left():
    placed = race(*[partial(order, make_user(), "buy", 20) for _ in range(8)])
    assert len({each.credits for each in placed}) == 8
    assert_books_agree()


@pytest.mark.slow
def test_orders_racing_two_settlements_never_fill_at_the_old_price():
    def trade(user):
        for slug in WORDS * 2:
            order(user, "buy", 1, slug)

    count(agent=65, quux=65, corge=65, grault=65)
    reports = race(settle_due, settle_due, *[partial(trade, make_user()) for _ in range(5)])[:2]
    assert reports[0].settled + reports[1].settled == [MONDAY]
    assert [each.status for each in Order.objects.all()] == ["filled"] * 40
    assert min(each.average_price for each in Order.objects.all()) >= 51
    assert stock().index == 51
    assert_books_agree()


@pytest.mark.slow
def test_an_order_is_cancelled_or_filled_but_never_both():
    def cancel(user, queued):
        with suppress(MarketError):
            return cancel_order(user, queued.pk)

    count(agent=50)
    user = make_user()
    queue = [order(user, "buy", 1) for _ in range(6)]
    cancelled = race(settle_due, *[partial(cancel, user, queued) for queued in queue])[1:]
    held = sum(line.shares for line in value_portfolio(user).positions)
    assert held == cancelled.count(None)
    assert_books_agree()


def test_a_request_that_helps_with_the_queue_is_not_held_until_others_have_emptied_it():
    def lose_each_order(execute, sql, *args):
        result = execute(sql, *args)
        if sql.startswith("SELECT") and not connection.in_atomic_block:
            race(partial(run_queue, at_most=1))
        return result

    day, user = count(agent=50), make_user()
    for _ in range(6):
        order(user, "buy", 1)
    Listing.objects.filter(day=day).delete()  # The market is open, with its queue still there.
    with connection.execute_wrapper(lose_each_order):
        assert run_queue(at_most=2) == 0
    assert Order.objects.queued().count() == 4


@pytest.mark.slow
def test_retiring_and_closing_leave_no_position_behind():
    def trade(user):
        with suppress(MarketError):
            for slug in WORDS * 2:
                order(user, "buy", 1, slug)

    leaver, *others = users = [make_user() for _ in range(4)]
    order(leaver, "buy", 1)
    jobs = [partial(trade, user) for user in users]
    race(*jobs, partial(retire_word, word("quux")), partial(close_account, leaver))
    assert {position.trader.user for position in Position.objects.all()} == set(others)
    assert not Position.objects.filter(stock__term__slug="quux").exists()
    assert_books_agree()


def test_the_audit_neither_sees_nor_holds_up_orders_placed_while_it_runs():
    user, placed = make_user(), []
    order(user, "buy", 1)

    def trade_after_each_read(execute, sql, *args):
        result = execute(sql, *args)
        if sql.startswith("SELECT"):
            placed.extend(race(partial(order, user, "buy", 1)))
        return result

    with connection.execute_wrapper(trade_after_each_read):
        findings = audit()
    assert (findings.differences, findings.transfers) == ([], 2)
    assert [each.status for each in placed[:10]] == ["filled"] * 10
