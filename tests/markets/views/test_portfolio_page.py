from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from markets.lifecycle.curation import halt_word
from markets.lifecycle.settlement import settle_due
from markets.models import Order
from markets.reports.portfolio import value_portfolio
from tests.factories import make_user
from tests.markets.helpers import count, open_agent, order, settle, word
from tests.pages import csv_rows, find_form, links, press, text_of, texts

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("path", ["/portfolio/", "/portfolio/history.csv"])
def test_a_visitor_is_asked_to_sign_in(client, path):
    assert client.get(path).url.startswith("/accounts/login/")


def test_a_newcomer_is_told_what_to_do(reader, agent):
    assert "You have 10,000.00 credits. Pick a word" in text_of(reader.get("/portfolio/"))


def test_the_latest_listing_is_explained_and_linked_to_its_papers(reader, user, agent):
    order(user, "buy", 20)
    settle(agent=80)
    page = reader.get("/portfolio/")
    assert "80 of 1,000 papers used agent: +39.65" in text_of(page)
    assert "/words/agent/?day=2026-03-02#papers" in links(page)
    assert "agent 20 shares 50.10 52.19 1,002.01 1,041.65 +39.64" in text_of(page)
    assert "Mon 2 Mar 2026 10,039.64" in text_of(page)


@pytest.mark.parametrize("side", ["buy", "short"])
def test_one_click_closes_a_position(reader, user, side):
    open_agent(torus=1)
    order(user, side, "1,234.5678", "torus")
    done = press(reader, reader.get("/portfolio/"), "Close")
    assert "1,234.5678 shares of “torus”" in text_of(done)
    assert "You hold no words" in text_of(done)


def test_a_stale_page_does_not_close_far_from_what_it_showed(reader, user, agent):
    order(user, "short", 10)
    page = reader.get("/portfolio/")
    settle(agent=200)
    assert "above your limit" in text_of(press(reader, page, "Close"))
    assert value_portfolio(user).positions


def test_a_halted_word_cannot_be_closed(reader, user, agent):
    order(user, "buy", 20)
    halt_word(agent)
    assert find_form(reader.get("/portfolio/"), "Close") is None


def test_a_queued_order_can_be_cancelled(reader, user, agent):
    order(user, "buy", 20)
    count(agent=80)
    queued = press(reader, reader.get("/portfolio/"), "Close")
    assert "Sell agent 20 shares" in text_of(queued)
    assert find_form(queued, "Close") is None
    assert "is cancelled" in text_of(press(reader, queued, "Cancel"))
    assert not Order.objects.queued().exists()


def test_an_order_refused_in_the_queue_is_shown_with_its_reason(reader, user, agent):
    count(agent=200)
    order(user, "buy", 20)
    page = reader.get("/portfolio/")
    settle_due()
    assert "above your limit" in text_of(reader.get("/portfolio/"))
    assert "already been refused" in text_of(press(reader, page, "Cancel"))


def test_nobody_cancels_another_trader_s_order(reader, agent):
    count(agent=80)
    theirs = order(make_user(), "buy", 1)
    for number in (theirs.pk, 10**30):
        assert reader.post(f"/portfolio/orders/{number}/cancel/").status_code == 404
    assert Order.objects.queued().exists()


def test_the_history_is_safe_in_a_spreadsheet(reader, user):
    word("sum", name="=SUM(é)")
    open_agent(sum=50)
    order(user, "short", 10, "sum")
    order(make_user(), "buy", 1)
    _, grant, short = csv_rows(reader.get("/portfolio/history.csv"))
    assert grant[1:] == ["Starting credits", "", "", "", *["10000.00"] * 3, "0.00", "0.00"]
    assert short[1:7] == ["Shorted", "'=SUM(é)", "-10.0000", "49.950000", "499.50", "8999.50"]


def test_the_history_adds_up_to_the_cash_and_the_locks(reader, user):
    open_agent(torus=9)
    order(user, "short", 10)
    order(user, "buy", 30, "torus")
    order(user, "cover", 4)
    head, *rows = csv_rows(reader.get("/portfolio/history.csv"))
    cash, locks = (
        [Decimal(r[head.index(n)]) for r in rows] for n in ("cash change", "lock change")
    )
    portfolio = value_portfolio(user)
    assert (cash[1], locks) == (Decimal("-1000.50"), [0, 1500, 0, -600])
    assert (sum(cash), Decimal(rows[-1][-1])) == (portfolio.cash, portfolio.locked)
    assert "−1,000.50 8,999.50 +1,500.00" in text_of(reader.get("/portfolio/"))


def test_the_header_adds_up_with_a_short_open(reader, user):
    open_agent(torus=10)
    order(user, "short", 10)
    order(user, "buy", 10, "torus")
    settle(agent=80, torus=10)
    figures = texts(reader.get("/portfolio/"), ".worth-sum dd")
    assert figures == ["8,899.47", "+ 100.01", "+ 1,500.00", "− 519.59", "= 9,979.89"]


def test_queries_do_not_grow_with_positions(reader, user):
    open_agent(torus=5, galaxy=9)
    totals = []
    for slugs in (["agent"], ["torus", "galaxy"]):
        for slug in slugs:
            order(user, "buy", 1, slug)
        settle(agent=60)
        reader.get("/portfolio/")
        with CaptureQueriesContext(connection) as queries:
            reader.get("/portfolio/")
        totals.append(len(queries))
    assert totals[0] == totals[1]
