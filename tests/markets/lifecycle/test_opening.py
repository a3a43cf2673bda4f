from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from markets.lifecycle.opening import open_word
from markets.lifecycle.settlement import settle_due
from markets.models import Stock
from markets.pricing.arithmetic import Count, replay
from markets.pricing.errors import MarketError
from markets.status.prices import why_not_trading
from papers.arxiv.calendar import listing_days
from papers.models import Backfill, Listing, Term, TermCount
from papers.storing.term_history import count_new_terms
from tests.factories import MONDAY, make_listing
from tests.markets.helpers import (
    FRIDAY_BEFORE,
    assert_books_agree,
    count,
    order,
    settle,
    stock,
    word,
)

pytestmark = pytest.mark.django_db

EARLIER = FRIDAY_BEFORE - timedelta(days=1)


def days_applied(slug):
    return list(stock(slug).ticks.order_by("day").values_list("day", "replayed"))


def test_a_word_opens_from_real_papers():
    make_listing(MONDAY, papers=20, history=True, agent=3)
    assert settle_due().opened == 1
    assert (stock().index, stock().price, why_not_trading(word("agent"))) == (150, 150, "")


def test_the_index_starts_at_the_pooled_rate_of_ten_listings_and_replays_the_rest():
    counts = [Count(500, 40), *[Count(1500, 60)] * 3, *[Count(1000, 55)] * 6, Count(1000, 80)]
    assert replay(counts) == [50] * 10 + [52]


def test_a_word_absent_from_the_first_ten_starts_at_the_pooled_rate_of_all():
    assert replay([Count(1000, 0)] * 10 + [Count(1000, 44)]) == [4] * 10 + [Decimal("5.6")]


def test_nothing_opens_until_the_first_back_fill_has_ended():
    count(MONDAY, history=True, agent=50)
    Backfill.objects.update(ended_at=None)
    assert not settle_due()
    assert "first weeks" in why_not_trading(word("agent"))
    with pytest.raises(MarketError, match="back-fill"):
        open_word(word("agent"))


def test_only_the_last_250_listings_count():
    days = listing_days(MONDAY - timedelta(days=400), FRIDAY_BEFORE)[-251:]
    count(days[0], history=True, agent=900, old=5)
    listings = Listing.objects.bulk_create(
        Listing(day=day, status="counted", is_history=True, counted_papers=1000) for day in days[1:]
    )
    agent = word("agent")
    TermCount.objects.bulk_create(
        TermCount(listing=listing, term=agent, papers=1000, mentions=50) for listing in listings
    )
    assert settle_due().opened == 1
    assert (stock().index, stock().ticks.count()) == (50, 250)


def test_a_small_import_shapes_prices_only_while_there_is_nothing_larger():
    count(EARLIER, 20, imported=True, agent=10, fluke=1)
    settle_due()
    assert (stock().index, stock("fluke").index) == (500, 50)
    count(FRIDAY_BEFORE, 300, imported=True, agent=15)
    settle_due()
    assert stock().index == 50
    assert not Stock.objects.filter(term__slug="fluke").exists()
    assert_books_agree()


def test_more_history_opens_a_word_afresh_unless_it_has_been_traded(user):
    count(FRIDAY_BEFORE, imported=True, agent=50, quux=50)
    settle_due()
    order(user, "buy", 1)
    count(EARLIER, history=True, agent=10, quux=10)
    assert settle_due().opened == 1
    assert (stock().index, stock("quux").index) == (50, 30)
    count(FRIDAY_BEFORE, imported=True, agent=70, quux=70)
    settle_due()
    assert (stock().index, stock("quux").index, stock("quux").depth) == (50, 40, 6250)
    assert not settle_due()
    assert_books_agree()


def test_an_untraded_word_takes_no_orders_between_new_forms_and_its_fresh_opening(user):
    make_listing(MONDAY, history=True, agent=2, quuxbot=6)
    settle_due()
    Term.objects.filter(slug="agent").update(forms=["quuxbot"], counted_at=None)
    assert "counted again" in order(user, "buy", 1).reason
    count_new_terms()
    assert "counted again" in order(user, "buy", 1).reason
    settle_due()
    assert (order(user, "buy", 1).status, stock().index) == ("filled", 300)
    assert_books_agree()


def test_a_word_opens_at_its_first_mention_and_takes_that_listing_once(agent):
    word("quux")
    first = settle(agent=50, quux=4)
    second = settle(agent=50, quux=4)
    assert days_applied("quux") == [(first, True), (second, False)]
    assert_books_agree()


def test_a_word_opened_between_a_count_and_its_settlement_takes_that_listing_once():
    quux = word("quux", opens_itself=False)
    count(FRIDAY_BEFORE, history=True, quux=50)
    settle_due()
    assert "curator has not opened it" in why_not_trading(quux)
    count(MONDAY, quux=80)
    assert open_word(quux).index == 50
    settle_due()
    assert stock("quux").index == 52
    assert days_applied("quux") == [(FRIDAY_BEFORE, True), (MONDAY, False)]
    assert_books_agree()


def test_a_curator_is_told_why_a_word_cannot_open(agent):
    quux = word("quux", opens_itself=False, counted_at=None)
    with pytest.raises(MarketError, match="still being counted"):
        open_word(quux)
    Term.objects.filter(pk=quux.pk).update(counted_at=timezone.now())
    with pytest.raises(MarketError, match="No paper"):
        open_word(quux)
    with pytest.raises(MarketError, match="already"):
        open_word(agent)
