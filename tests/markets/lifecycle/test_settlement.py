from datetime import date, timedelta
from decimal import Decimal

import pytest
import time_machine
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from markets.lifecycle import snapshots
from markets.lifecycle.curation import retire_word
from markets.lifecycle.opening import open_word
from markets.lifecycle.settlement import settle_due
from markets.models import Order, Position, Result, Snapshot, Stock, Trader
from markets.reports.movers import top_movers
from markets.reports.portfolio import latest_results, transfers_of, value_portfolio, worth_history
from markets.status.hours import market_hours
from papers.arxiv.calendar import expected_at
from papers.models import Listing, Term
from tests.factories import MONDAY, make_user
from tests.markets.helpers import assert_books_agree, count, open_agent, order, settle, stock

TUESDAY = MONDAY + timedelta(days=1)


def test_listings_settle_once_and_in_date_order(agent):
    count(TUESDAY, agent=22)
    count(MONDAY, agent=80)
    assert settle_due().settled == [MONDAY, TUESDAY]
    assert stock().index == 50
    with CaptureQueriesContext(connection) as queries:
        assert not settle_due()
    assert all(query["sql"].startswith("SELECT") for query in queries)


@time_machine.travel(expected_at(TUESDAY))
def test_nothing_settles_past_a_day_that_is_missing(agent):
    count(TUESDAY, agent=80)
    assert not settle_due()
    Listing.objects.create(day=MONDAY, status="none")
    assert settle_due().settled == [TUESDAY]


def test_a_listing_counted_after_a_later_one_settled_moves_nothing(agent):
    settle(TUESDAY, agent=80)
    count(MONDAY, agent=500)
    assert not settle_due()
    assert (stock().index, market_hours().open) == (52, True)
    assert_books_agree()


def test_settlement_waits_for_a_traded_word_that_is_being_counted(agent, user):
    order(user, "buy", 1)
    count(agent=80)
    Term.objects.filter(pk=agent.pk).update(counted_at=None)
    assert not settle_due()
    Term.objects.filter(pk=agent.pk).update(counted_at=agent.counted_at)
    assert settle_due().settled == [MONDAY]


def test_a_word_with_new_forms_holds_nothing_up_and_takes_the_listing_in_later(agent):
    count(agent=80)
    Term.objects.filter(pk=agent.pk).update(counted_at=None)
    assert (settle_due().settled, market_hours().open) == ([MONDAY], True)
    assert_books_agree()
    Term.objects.filter(pk=agent.pk).update(counted_at=timezone.now())
    settle_due()
    assert (stock().day, stock().index) == (MONDAY, 65)
    assert_books_agree()


def test_an_empty_listing_moves_nothing(agent):
    settle(papers=0)
    assert (stock().index, stock().day) == (50, MONDAY)
    retire_word(agent)
    assert open_word(agent).index == 50
    assert_books_agree()


def test_a_new_depth_takes_effect_at_the_next_settlement(agent, user, settings):
    settings.MARKET_DEPTH = 500_000
    assert order(user, "buy", 20).credits == Decimal("1002.01")
    settle(agent=80)
    assert stock().depth == 10_000
    order(user, "sell", 20)
    assert_books_agree()


def test_a_short_is_stopped_out_at_the_index_once_that_has_doubled(agent, user):
    order(user, "short", 10)
    settle(agent=785)
    assert (stock().index, Position.objects.count()) == (99, 1)
    worth = value_portfolio(user).worth
    settle(agent=129)
    assert (stock().index, Position.objects.count()) == (101, 0)
    assert value_portfolio(user).cash == Decimal("8999.50") + 1500 - 1010
    assert stock().price == stock().ticks.latest("day").price
    [result] = latest_results(user)
    assert (result.stopped_out, result.change) == (True, value_portfolio(user).cash - worth)
    assert transfers_of(user).first().kind == "stop_out"
    assert_books_agree()


def test_a_stop_out_never_takes_more_than_the_lock(db, user):
    open_agent(rare=1)
    order(user, "short", 100, "rare")
    cash = value_portfolio(user).cash
    settle(rare=1000)
    assert (value_portfolio(user).cash, value_portfolio(user).positions) == (cash, [])
    assert_books_agree()


def test_each_listing_records_worth_and_replaces_the_results(agent, user):
    order(user, "buy", 20)
    settle(agent=80)
    settle(agent=22)
    worths = [snapshot.worth for snapshot in worth_history(user)]
    assert worths == [Decimal("10039.64"), value_portfolio(user).worth]
    assert [(r.tick.day, r.change) for r in latest_results(user)] == [
        (TUESDAY, worths[1] - worths[0])
    ]


@pytest.mark.slow
def test_pages_read_prices_and_changes_in_one_query(db, user, django_assert_num_queries):
    open_agent(steady=20, falling=100)
    order(user, "buy", 20)
    order(user, "sell", 20)
    settle(agent=80, steady=20, falling=100)
    assert stock().volume == Decimal("2004.01")
    for _ in range(4):
        settle(agent=52, steady=20, falling=100)
    settle(date(2026, 3, 9), agent=67, steady=20, falling=25)
    with django_assert_num_queries(2):
        agent = stock()
        assert [mover.term.slug for mover in top_movers(2)] == ["falling", "agent"]
    changes = agent.change_listing, agent.change_week, agent.change_month
    assert [f"{change:.2f}" for change in changes] == ["1.92", "1.92", "6.00"]
    assert agent.sparkline == [50, 50, 52, 52, 52, 52, 52, 53]
    assert agent.volume == 0


class KilledError(Exception):
    pass


def outcome():
    return [
        list(model.objects.order_by(*fields).values_list(*fields))
        for model, *fields in [
            (Stock, "id", "price", "index"),
            (Trader, "id", "cash"),
            (Position, "trader", "stock", "shares", "lock"),
            (Snapshot, "trader", "day", "worth"),
            (Result, "trader", "change"),
            (Order, "id", "status", "credits"),
        ]
    ]


@pytest.mark.slow
def test_a_settlement_killed_at_any_write_resumes_to_the_same_result(agent, monkeypatch):
    monkeypatch.setattr(snapshots, "BATCH", 1)
    bull, bear = make_user(), make_user()
    order(bull, "buy", 20)
    order(bear, "short", 10)
    count(agent=900)
    order(bull, "sell", 5)
    order(bear, "buy", 1, limit=200)

    def settle_and_undo(kill_at=None):
        writes = 0

        def kill(execute, sql, *args):
            nonlocal writes
            if sql.startswith(("INSERT", "UPDATE", "DELETE")):
                writes += 1
                if writes == kill_at:
                    raise KilledError
            return execute(sql, *args)

        with transaction.atomic():
            if kill_at:
                with connection.execute_wrapper(kill), pytest.raises(KilledError):
                    settle_due()
                assert_books_agree()
            with connection.execute_wrapper(kill):
                settle_due()
            result = outcome()
            transaction.set_rollback(True)
        return result, writes

    expected, writes = settle_and_undo()
    assert [status for _, status, _ in expected[-1]] == ["filled"] * 4
    for kill_at in range(1, writes + 1):
        assert settle_and_undo(kill_at)[0] == expected
