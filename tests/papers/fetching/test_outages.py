from datetime import timedelta

import pytest
from django.utils import timezone

from markets.models import Settlement, Stock
from papers.fetching.state import current_activity
from papers.models import Listing, Paper
from papers.storing.counting import history_ends
from tests.pages import text_of
from tests.papers.fetching.story import FRI, MON, THU, TUE, WED

pytestmark = pytest.mark.usefixtures("operator")

PAPERS = [{"abstract": "An agent.", "comments": "Two pages"}, {}, {}]


def health(client):
    return client.get("/healthz").json().get("fetching")


@pytest.fixture
def without_oai(fresh_site, arxiv):
    """A new site, whose first day was Tuesday."""
    fresh_site.ids = fresh_site.publish(MON - timedelta(7), FRI, PAPERS)
    arxiv.fail("503", on="oai")
    fresh_site.at(TUE, 9).sweep()
    return fresh_site


@pytest.mark.slow
def test_the_feeds_alone_carry_a_new_site_from_its_second_day(without_oai, client, mailoutbox):
    site = without_oai
    assert (site.status(TUE), history_ends()) == ("incomplete", None)
    assert health(client) == {"oai": "failing"}
    assert client.get("/healthz?strict").status_code == 503

    assert not site.at(WED, 6).fetch().failed

    assert Stock.objects.get().term.slug == "agent"
    assert (history_ends(), Settlement.objects.get().day) == (TUE, WED)
    assert set(Paper.objects.exclude(arrived_at=None)) == set(Paper.objects.new_on(WED))
    assert text_of(client.get("/status/")).count("From the Atom feeds alone.") == 2
    site.at(THU, 6).sweep()
    assert Settlement.objects.count() == 2
    (mail,) = mailoutbox
    assert "OAI-PMH is failing" in mail.subject
    assert "503" in mail.body


@pytest.mark.slow
def test_when_oai_returns_it_completes_the_back_fill(without_oai, arxiv, client):
    for day in (WED, THU):
        without_oai.at(day, 13).sweep()
    arxiv.recover()

    without_oai.at(FRI + timedelta(14), 1).sweep()

    assert Paper.objects.get(arxiv_id=without_oai.ids[TUE][0]).comments == "Two pages"
    without_oai.assert_has_everything(since=MON - timedelta(7))
    assert Listing.objects.with_counts().count() == 10
    assert health(client) is None


def test_a_first_back_fill_that_breaks_off_is_not_cut_short(fresh_site, arxiv):
    fresh_site.publish(MON - timedelta(14), WED)
    arxiv.page_size = 36
    arxiv.fail("503", on="oai", after=1)

    assert fresh_site.at(WED, 9).fetch().failed

    assert history_ends() is None


def test_a_stale_feed_does_not_start_a_new_site(without_oai, arxiv):
    arxiv.fail("stale", on="feed")

    without_oai.at(WED, 7).sweep()

    assert not Listing.objects.with_counts().exists()


@pytest.mark.slow
def test_a_new_site_that_misses_a_day_starts_after_the_next_two(without_oai):
    without_oai.at(THU, 7).sweep()
    assert not Listing.objects.with_counts().exists()

    without_oai.at(FRI, 7).sweep()
    assert without_oai.listing(FRI).counted_papers == 3
    assert Stock.objects.exists()


def test_a_passing_failure_troubles_nobody(site, arxiv, client, mailoutbox):
    arxiv.publish(WED)
    arxiv.fail("406", on="oai")

    site.at(TUE, 23).sweep()

    assert (health(client), mailoutbox) == (None, [])


@pytest.mark.slow
def test_a_lasting_406_needs_a_person_and_is_asked_about_hourly(site, arxiv, client, mailoutbox):
    arxiv.publish(WED)
    arxiv.fail("406")
    site.at(WED, 1).sweep()

    site.at(WED, 2, 1).sweep()

    assert current_activity().next_attempt > timezone.now() + timedelta(minutes=59)
    assert health(client) == {"feeds": "refused", "oai": "refused"}
    assert "needs a person" in text_of(client.get("/status/"))
    arxiv.requests.clear()
    site.at(WED, 3, 2).sweep()
    assert [request.source for request in arxiv.requests] == ["feed", "oai"]
    assert ["406" in mail.subject for mail in mailoutbox] == [True]

    arxiv.recover()
    site.at(WED, 4, 3).sweep()
    assert (site.status(WED), health(client)) == ("counted", None)


def test_a_403_shows_in_the_health_check(site, arxiv, client):
    arxiv.fail("403")

    site.at(WED, 1).sweep()

    assert health(client) == {"feeds": "forbidden", "oai": "forbidden"}
