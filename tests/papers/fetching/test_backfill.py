from datetime import date, timedelta
from threading import Event

import pytest

from papers.models import DaySource, Listing, Paper
from papers.storing.counting import history_ends, missing_days
from peerrevenue.pipeline import advance
from tests.arxiv_server import new_york
from tests.factories import make_listing
from tests.papers.fetching.story import FRI, MON, SAT, SUN, THU, TUE, WED

LONG_AGO = MON - timedelta(42)


def test_the_first_run_fetches_thirty_days_as_history(fresh_site):
    fresh_site.publish(LONG_AGO, WED)

    fresh_site.at(WED, 1).sweep()

    fresh_site.assert_has_everything(since=WED - timedelta(30))
    assert set(Listing.objects.values_list("status", "is_history")) == {("counted", True)}
    assert history_ends() == WED
    assert not Paper.objects.exclude(arrived_at=None).exists()


@pytest.mark.parametrize(("day", "hour", "newest"), [(WED, 9, WED), (WED, 23, THU), (SUN, 9, FRI)])
def test_readers_have_the_newest_listing_before_the_back_fill(fresh_site, day, hour, newest):
    ids = fresh_site.publish(LONG_AGO, FRI)
    seen = []

    def look(line):
        if line.startswith("Back-filling") and not seen:
            seen.append(fresh_site.stored())
            assert Paper.objects.count() == Paper.objects.in_listings().count()

    fresh_site.at(day, hour)
    advance(look)

    assert seen[0][newest] == set(ids[newest])
    assert min(seen[0]) >= newest - timedelta(1)


@pytest.mark.slow
def test_a_stopped_back_fill_resumes_where_it_was(fresh_site, arxiv):
    fresh_site.publish(LONG_AGO, WED)
    arxiv.page_size = 10
    stop = Event()
    fresh_site.at(WED, 9)

    outcome = advance(lambda line: "40 records" in line and stop.set(), stop)

    assert outcome.stopped
    assert history_ends() is None
    assert len(fresh_site.stored()) > 5
    arxiv.requests.clear()

    fresh_site.sweep()

    assert next(r for r in arxiv.requests if r.source == "oai").query["from"] == "2026-01-26"
    fresh_site.assert_has_everything(since=WED - timedelta(30))
    assert history_ends() == WED


def test_revised_papers_at_the_very_end_of_a_block_keep_their_day(fresh_site, arxiv):
    held = {"submitted": new_york(MON - timedelta(9), 12)}
    ids = fresh_site.publish(MON - timedelta(7), THU, [held, {}, {}, {}])
    # The day before the window ends in revised papers too; those must stay out of it.
    for day in (MON - timedelta(3), MON, TUE):
        arxiv.revise(ids[day][-1], THU)
        arxiv.touch(ids[day][-2], THU, categories="cs.DC cs.OS")
    for day in (MON, TUE):
        arxiv.revise(ids[day][0], THU)

    fresh_site.at(THU, 9).fetch(days=3)

    fresh_site.assert_has_everything()
    assert {listing.counted_papers for listing in Listing.objects.all()} == {4}


def test_old_papers_that_were_touched_belong_to_no_listing(fresh_site, arxiv):
    (old,) = arxiv.publish(date(2008, 1, 3), [{"id": "0801.0042"}])
    recent, _ = arxiv.publish(date(2026, 1, 20), 2)
    fresh_site.publish(MON - timedelta(7), WED)
    arxiv.touch(old, MON)
    arxiv.revise(recent, WED)

    fresh_site.at(WED, 9).fetch(days=2)

    fresh_site.assert_has_everything()
    touched = Paper.objects.filter(arxiv_id__in=[old, recent]).order_by("arxiv_id")
    assert list(touched.values_list("listed_on", "day_source")) == [
        (date(2008, 1, 3), DaySource.ESTIMATED),
        (date(2026, 1, 20), DaySource.ESTIMATED),
    ]


def test_a_newest_day_that_is_incomplete_is_left_to_settle(fresh_site, arxiv):
    ids = fresh_site.publish(MON - timedelta(7), WED)
    arxiv.withhold(ids[WED][-1:], on="oai")

    fresh_site.at(WED, 1).fetch(days=2)

    assert (history_ends(), missing_days(WED)) == (TUE, [WED])
    arxiv.recover()
    fresh_site.fetch()
    assert [listing.day for listing in Listing.objects.to_settle()] == [WED]
    assert set(Paper.objects.exclude(arrived_at=None)) == set(Paper.objects.new_on(WED))


def test_asking_for_more_days_adds_earlier_history(site, arxiv):
    arxiv.publish(WED)

    site.at(WED, 1).fetch(days=7)

    site.assert_has_everything(since=WED - timedelta(7))
    assert history_ends() == TUE
    assert [listing.day for listing in Listing.objects.to_settle()] == [WED]
    assert Listing.objects.with_counts().count() == 6


def test_an_empty_reply_does_not_end_the_back_fill(fresh_site, arxiv):
    fresh_site.publish(LONG_AGO, FRI)
    arxiv.fail("empty")

    outcome = fresh_site.at(SAT, 9).fetch()

    assert outcome.failed
    assert history_ends() is None
    assert set(Listing.objects.values_list("status", flat=True)) == {"incomplete"}


def test_days_after_an_import_are_due(fresh_site):
    make_listing(MON, papers=2, history=True)
    ids = fresh_site.publish(MON - timedelta(7), WED)

    fresh_site.at(WED, 9).sweep()

    assert [listing.day for listing in Listing.objects.to_settle().order_by("day")] == [TUE, WED]
    assert fresh_site.stored()[TUE] == set(ids[TUE])


def test_a_stale_feed_on_the_first_run_is_put_right(fresh_site, arxiv):
    fresh_site.publish(MON - timedelta(7), WED)
    arxiv.fail("stale", on="feed")

    fresh_site.at(WED, 9).fetch(days=2)

    fresh_site.assert_has_everything()
    assert fresh_site.listing(TUE).counted_papers == fresh_site.listing(WED).counted_papers == 3


def test_a_longer_back_fill_improves_an_estimate_and_then_replaces_it(fresh_site, arxiv):
    day = MON - timedelta(5)
    fresh_site.publish(MON - timedelta(14), day - timedelta(1))
    held, _ = arxiv.publish(day, [{"submitted": new_york(day - timedelta(9), 12)}, {}])
    fresh_site.publish(day + timedelta(1), TUE)
    arxiv.revise(held, TUE)
    filed = Paper.objects.filter(arxiv_id=held).values_list("listed_on", "day_source")

    fresh_site.at(TUE, 9).fetch(days=0)
    assert filed.get()[0] < day
    fresh_site.fetch(days=4)
    assert filed.get() == (day, DaySource.ESTIMATED)
    fresh_site.fetch(days=6)
    assert filed.get() == (day, DaySource.DERIVED)
