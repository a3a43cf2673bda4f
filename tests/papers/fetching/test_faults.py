from datetime import timedelta
from email.utils import format_datetime
from itertools import pairwise

import pytest
from django.utils import timezone

from papers.fetching.state import current_activity
from papers.fetching.sweep import fetch_soon
from papers.models import Listing
from papers.storing.counting import history_ends
from tests.papers.fetching.story import FRI, MON, THU, WED

FAULTS = ["503", "429", "406", "404", "html", "blank", "cut", "drop", "empty", "stale"]


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_nothing_is_counted_while_both_sources_fail(site, arxiv, fault):
    arxiv.publish(WED)
    arxiv.fail(fault)

    site.at(WED, 7).sweep()
    assert site.status(WED) == "incomplete"

    arxiv.recover()
    site.at(WED, 7, 5).sweep()
    site.assert_has_everything()
    assert site.listing(WED).counted_papers == 5
    assert current_activity().error == ""


@pytest.mark.parametrize("source", ["feed", "oai"])
@pytest.mark.parametrize("fault", ["503", "html", "cut", "empty", "stale"])
def test_either_source_alone_supplies_a_day_from_six_o_clock(site, arxiv, fault, source):
    arxiv.publish(WED)
    arxiv.fail(fault, on=source)

    site.at(WED, 5, 59).sweep()
    site.assert_has_everything()
    assert site.status(WED) == "incomplete"

    outcome = site.at(WED, 6).sweep()
    assert site.listing(WED).counted_papers == 5
    assert not outcome.failed


@pytest.mark.slow
@pytest.mark.parametrize("page", range(1, 4))
@pytest.mark.parametrize("fault", ["503", "cut", "empty"])
def test_a_harvest_that_breaks_off_counts_nothing(site, arxiv, fault, page):
    site.publish(WED, THU, 6)
    arxiv.page_size = 8
    arxiv.fail("503", on="feed")
    arxiv.fail(fault, on="oai", after=page)

    assert site.at(THU, 13).sweep().failed
    assert not Listing.objects.to_settle().exists()

    arxiv.recover()
    site.fetch()
    site.assert_has_everything()
    assert [listing.counted_papers for listing in Listing.objects.to_settle()] == [6, 6]


def test_records_skipped_by_shifting_pages_are_found_before_the_count(fresh_site, arxiv):
    ids = fresh_site.publish(MON - timedelta(7), FRI, 5)
    for arxiv_id in ids[MON][:3]:
        arxiv.revise(arxiv_id, FRI)
    arxiv.page_size = 10
    arxiv.fail("stale", on="oai", after=1, times=1)

    fresh_site.at(FRI, 9).fetch(days=4)

    fresh_site.assert_has_everything()
    assert {listing.counted_papers for listing in Listing.objects.all()} == {5}


@pytest.mark.parametrize("fault", ["503", "html", "cut", "drop", "empty"])
def test_a_passing_fault_is_retried_at_the_same_page(fresh_site, arxiv, fault):
    fresh_site.publish(MON - timedelta(7), WED)
    arxiv.page_size = 10
    arxiv.fail(fault, on="oai", after=1, times=2)

    assert not fresh_site.at(WED, 1).fetch(days=2).error

    tokens = [r.query.get("resumptionToken") for r in arxiv.requests if r.source == "oai"]
    assert tokens == [None, *["2026-02-04|10"] * 3]
    assert history_ends() == WED


@pytest.mark.slow
def test_a_time_out_is_tried_again(site, arxiv, settings):
    settings.ARXIV_TIMEOUT = 0.5
    arxiv.fail("hang", on="oai", times=1)

    assert not site.fetch().error


@pytest.mark.slow
def test_a_short_retry_after_is_waited_out(site, arxiv):
    arxiv.fail("503", times=1, headers={"Retry-After": "1"})

    assert not site.fetch().error
    assert arxiv.requests[1].at - arxiv.requests[0].at >= 1


@pytest.mark.parametrize("as_date", [False, True])
def test_a_long_retry_after_pauses_both_sources(site, arxiv, as_date):
    arxiv.publish(WED)
    site.at(WED, 1)
    until = format_datetime(timezone.now() + timedelta(hours=2), usegmt=True)
    arxiv.fail("429", times=1, headers={"Retry-After": until if as_date else "7200"})

    site.sweep()
    site.at(WED, 2, 59).sweep()
    assert len(arxiv.requests) == 1

    site.at(WED, 3, 1).sweep()
    assert site.status(WED) == "counted"


def test_a_403_stops_fetching_until_a_person_resumes_it(site, arxiv, settings, mailoutbox):
    settings.ADMINS = [("Operator", "operator@example.org")]
    arxiv.publish(WED)
    arxiv.fail("403", times=1)

    assert site.at(WED, 1).sweep().failed
    site.at(FRI, 1).sweep()

    assert len(arxiv.requests) == 1
    assert (current_activity().forbidden, current_activity().next_attempt) == (True, None)
    assert ["403 Forbidden" in mail.body for mail in mailoutbox] == [True]
    fetch_soon()
    site.sweep()
    assert site.status(WED) == "counted"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("hang", "no reply came for 0.3 seconds"),
        ("drip", "still unfinished"),
        ("huge", "over 1 MB"),
        ("bomb", "over 1 MB"),
    ],
)
def test_a_reply_is_bounded_in_time_and_size(site, arxiv, settings, monkeypatch, fault, message):
    settings.ARXIV_TIMEOUT = 0.3 if fault in ("hang", "drip") else 30
    monkeypatch.setattr("papers.fetching.download.MAX_BYTES", 1_000_000)
    arxiv.fail(fault, on="feed")

    assert message in site.fetch().error


def test_an_unreachable_arxiv_is_named_with_the_demo(fresh_site, arxiv):
    arxiv.shutdown()
    arxiv.server_close()

    outcome = fresh_site.at(WED, 9).sweep()

    activity = current_activity()
    assert outcome.failed
    assert activity.unreachable
    assert "arXiv cannot be reached" in activity.error
    assert "--demo" in activity.error


@pytest.mark.slow
def test_a_redirect_is_followed_but_not_for_ever(site, arxiv):
    arxiv.fail("301", on="feed", times=1, headers={"Location": "/atom/cs.DC"})
    assert not site.fetch().error
    assert arxiv.requests[1].path == "/atom/cs.DC"

    arxiv.fail("301", on="feed", headers={"Location": "/atom/cs.DC"})
    assert "redirects" in site.fetch().error


@pytest.mark.slow
def test_requests_are_spaced_and_name_the_operator(site, arxiv, settings):
    settings.ARXIV_DELAY = 0.15
    settings.ADMIN_EMAIL = "operator@example.org"

    site.fetch()

    assert len(arxiv.requests) == 5
    assert all(b.at - a.at >= 0.15 for a, b in pairwise(arxiv.requests))
    assert all("application/xml" in r.accept for r in arxiv.requests)
    assert all(r.agent.startswith("PeerRevenue") for r in arxiv.requests)
    assert all("mailto:operator@example.org" in r.agent for r in arxiv.requests)
