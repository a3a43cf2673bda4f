from datetime import timedelta
from threading import Event

import pytest
from django.core.management import call_command

from markets.models import Settlement, Stock
from markets.reports.trends import Period, read_trend
from papers.fetching.history import fill_history
from papers.fetching.state import current_activity
from papers.models import FetchState, Lease, Listing, Paper
from peerrevenue.pipeline import settle
from tests.factories import make_user
from tests.markets.helpers import order
from tests.pages import text_of
from tests.papers.fetching.story import MON, THU, TUE, WED

DAYS = 37
FIRST = WED - timedelta(DAYS)
HOLIDAY = FIRST + timedelta(15)
PAPERS = [{}, {"abstract": "An agent."}, {}]


def fill(progress=print, stop=None, free_bytes=10**12):
    fill_history(progress, stop or Event(), lambda: free_bytes)


@pytest.fixture
def site(fresh_site, arxiv, settings):
    """It has two days of history, and Wednesday has settled. arXiv has seven weeks."""
    settings.HISTORY_DAYS = DAYS
    day = timedelta(1)
    ids = fresh_site.publish(FIRST - timedelta(14), HOLIDAY - day, [*PAPERS, PAPERS[1]])
    ids |= fresh_site.publish(HOLIDAY + day, WED, PAPERS)
    arxiv.revise(ids[FIRST][1], TUE)
    arxiv.revise(ids[FIRST + day][-1], HOLIDAY + 2 * day)
    arxiv.revise(ids[MON - 7 * day][0], MON - 4 * day)
    fresh_site.at(TUE, 13).fetch(days=1)
    fresh_site.at(WED, 13).sweep()
    arxiv.requests.clear()
    return fresh_site


def assert_is_filled(site):
    site.assert_has_everything(since=FIRST)
    counts = dict(Listing.objects.with_counts().values_list("day", "counted_papers"))
    assert counts == {day: len(ids) for day, ids in site.arxiv.truth().items() if day >= FIRST}


@pytest.mark.slow
def test_older_listings_come_as_history_and_reach_no_digest(site, arxiv, client):
    assert "and filling to 5 January 2026" in text_of(client.get("/status/"))

    fill(lambda line: current_activity().running and pytest.fail("Readers see a banner."))
    settle()

    assert_is_filled(site)
    assert site.status(HOLIDAY) == "none"
    assert Settlement.objects.get().day == WED
    assert set(Paper.objects.exclude(arrived_at=None)) == set(Paper.objects.new_on(WED))
    assert "Back to 5 January 2026." in text_of(client.get("/status/"))
    fill()
    assert len(arxiv.requests) == 3


@pytest.mark.slow
def test_a_traded_word_keeps_its_price_and_gains_a_past(site):
    order(make_user(), "buy", 1)
    before = Stock.objects.values("pk", "price", "index", "depth").get(traded=True)

    fill()
    settle()

    assert Stock.objects.values("pk", "price", "index", "depth").get() == before
    stock = Stock.objects.get()
    assert read_trend(stock.term, stock, Period.ALL)[0].day == FIRST
    call_command("audit")


@pytest.mark.slow
def test_an_untraded_word_is_opened_again_on_the_longer_history(site):
    fill()
    settle()

    assert Stock.objects.get().ticks.earliest("day").day == FIRST
    call_command("audit")


@pytest.mark.slow
def test_it_resumes_after_a_stop(site, arxiv):
    stop = Event()
    fill(lambda line: "22 January" in line and stop.set(), stop)
    assert FIRST not in site.stored()

    site.at(WED, 23).sweep()
    fill()

    assert_is_filled(site)


@pytest.mark.slow
def test_it_gives_way_to_the_schedule_and_to_a_person(site, arxiv):
    arxiv.page_size = 5
    fill(lambda line: Lease.objects.update(reader_waiting=True))
    assert len(arxiv.requests) == 1

    fill(lambda line: site.at(WED, 23))
    fill()
    assert len(arxiv.requests) == 2


@pytest.mark.slow
def test_it_stops_before_the_disk_fills(site, arxiv, client):
    fill(free_bytes=900_000_000)

    assert arxiv.requests == []
    assert "under 1 GB of disk is free" in text_of(client.get("/status/"))


@pytest.mark.slow
def test_a_failure_is_shown_and_tried_again_later(site, arxiv, client):
    arxiv.fail("404", times=1)
    fill()
    fill()
    assert len(arxiv.requests) == 1
    assert "404 Not Found" in text_of(client.get("/status/"))

    site.at(WED, 13, 16)
    fill()
    assert_is_filled(site)


@pytest.mark.slow
def test_a_403_stops_all_fetching(site, arxiv):
    arxiv.fail("403")
    fill()

    site.at(THU, 1).sweep()
    fill()

    assert len(arxiv.requests) == 1


@pytest.mark.slow
def test_a_new_site_wants_a_year_and_invents_no_holidays_where_arxiv_ends(site, settings):
    settings.HISTORY_DAYS = None

    fill()

    assert FetchState.objects.load().first_day == FIRST - timedelta(14)
    assert Listing.objects.get(status="none").day == HOLIDAY
