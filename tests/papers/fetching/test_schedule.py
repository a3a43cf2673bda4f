from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from threading import Event

import pytest
from django.utils import timezone

from papers.arxiv import calendar
from papers.fetching.state import current_activity
from papers.fetching.sweep import fetch_due
from papers.models import Listing, Paper
from papers.storing.counting import missing_days
from tests.arxiv_server import new_york
from tests.papers.fetching.story import MON, SAT, THU, TUE, WED


def follow_schedule(site, time_machine, until):
    """Sweep at each moment that the site plans. Return those moments."""
    moments = []
    while (moment := current_activity().next_attempt) < until:
        time_machine.move_to(moment, tick=False)
        assert site.sweep().ran
        moments.append(moment)
    return moments


def test_a_sweep_with_nothing_due_is_one_query(site, arxiv, django_assert_num_queries):
    site.at(TUE, 22, 30)

    with django_assert_num_queries(1):
        assert not fetch_due(print, Event()).ran
    assert arxiv.requests == []


def test_the_schedule_can_be_switched_off_but_the_command_cannot(site, arxiv, settings):
    settings.ARXIV_FETCH = False
    arxiv.publish(WED)

    site.at(WED, 1).sweep()
    assert arxiv.requests == []

    site.fetch()
    assert site.status(WED) == "counted"


def test_an_ordinary_day_takes_three_attempts(site, arxiv, time_machine):
    arxiv.publish(WED)

    moments = follow_schedule(site, time_machine, until=new_york(WED, 22))

    assert moments == [new_york(TUE, 22, 35), new_york(WED, 0, 2), new_york(WED, 12)]
    # A list that starts today could be cached as empty until tomorrow.
    assert max(r.query["from"] for r in arxiv.requests if r.source == "oai") == TUE.isoformat()


@pytest.mark.slow
def test_retries_slow_to_one_an_hour_but_never_skip_six_o_clock(site, arxiv, time_machine):
    arxiv.fail("404")

    moments = follow_schedule(site, time_machine, until=new_york(WED, 7))

    waits = [round((b - a).total_seconds() / 60) for a, b in pairwise(moments)]
    assert waits[:5] == [2, 4, 8, 16, 32]
    assert max(waits) == 60
    assert new_york(WED, 6) in moments


@pytest.mark.slow
@pytest.mark.parametrize(
    ("friday", "six_in_utc"), [(date(2026, 3, 6), 10), (date(2026, 10, 30), 11)]
)
def test_six_o_clock_follows_new_york_s_clocks(fresh_site, arxiv, time_machine, friday, six_in_utc):
    fresh_site.begin(friday)
    monday = friday + timedelta(3)
    arxiv.publish(monday)
    arxiv.fail("404", on="feed")
    six = datetime(monday.year, monday.month, monday.day, six_in_utc, tzinfo=UTC)

    follow_schedule(fresh_site, time_machine, until=six)
    assert fresh_site.status(monday) == "incomplete"

    follow_schedule(fresh_site, time_machine, until=six + timedelta(minutes=1))
    assert fresh_site.listing(monday).counted_at == six


@pytest.mark.parametrize("last_day", [date(2026, 3, 2), date(2027, 1, 1)])
def test_ids_start_again_with_the_month(fresh_site, arxiv, last_day):
    fresh_site.begin(last_day)
    day = calendar.next_listing_day(last_day)
    ids = arxiv.publish(day)
    assert ids[0].endswith(".00001")
    arxiv.withhold(ids[:1])

    fresh_site.at(day, 1).sweep()
    assert fresh_site.listing(day).reason == "1 of its 5 ids are missing."

    arxiv.recover()
    fresh_site.at(day, 2).sweep()
    assert fresh_site.listing(day).counted_papers == 5


def test_a_week_switched_off_is_caught_up_and_settles(site, arxiv):
    holiday, back = THU, WED + timedelta(7)
    arxiv.publish(WED)
    days = [WED, *site.publish(holiday + timedelta(1), back)]

    site.at(back, 1).sweep()

    site.assert_has_everything()
    assert [listing.day for listing in Listing.objects.to_settle().order_by("day")] == days
    assert site.status(holiday) == "none"


@pytest.mark.slow
def test_days_missed_for_over_thirty_days_come_as_history(site):
    back = WED + timedelta(35)
    site.publish(WED, back, 2)

    site.at(back, 1).sweep()

    site.assert_has_everything()
    assert missing_days(back) == []
    assert Listing.objects.to_settle().earliest("day").day == back - timedelta(30)
    news = Paper.objects.exclude(arrived_at=None)
    assert news.earliest("listed_on").listed_on == back - timedelta(30)


def test_the_daily_reread_finds_papers_up_to_a_week_late(site, arxiv):
    ids = site.publish(WED, TUE + timedelta(7))
    arxiv.withhold(ids[WED][1:2])
    site.at(TUE + timedelta(7), 7).sweep()
    arxiv.recover()

    site.at(TUE + timedelta(7), 12).sweep()

    site.assert_has_everything()
    assert (site.listing(WED).counted_papers, site.listing(WED).missing_ids) == (2, 0)


@pytest.mark.slow
def test_older_holes_are_looked_for_on_saturdays(site, arxiv):
    saturday = SAT + timedelta(7)
    ids = site.publish(WED, saturday)
    arxiv.withhold(ids[WED][1:2])
    site.at(saturday - timedelta(1), 13).sweep()
    arxiv.recover()

    site.at(saturday, 12).sweep()

    site.assert_has_everything()


@pytest.mark.slow
@pytest.mark.usefixtures("operator")
def test_the_operator_hears_once_of_an_overdue_listing(site, arxiv, time_machine, mailoutbox):
    arxiv.fail("404")

    follow_schedule(site, time_machine, until=new_york(WED, 6))
    assert mailoutbox == []

    follow_schedule(site, time_machine, until=new_york(WED, 10))
    (mail,) = mailoutbox
    assert mail.to == ["operator@example.org"]
    assert "Wednesday 11 February is overdue" in mail.subject
    assert "404 Not Found" in mail.body


@pytest.mark.usefixtures("operator")
def test_one_quiet_day_raises_no_alarm_but_a_second_does(site, mailoutbox):
    site.at(WED, 7).sweep()
    site.at(WED, 20).sweep()
    assert mailoutbox == []

    site.at(THU, 7).sweep()
    assert len(mailoutbox) == 1


@pytest.mark.usefixtures("operator")
def test_a_mail_that_could_not_be_sent_is_tried_again(site, arxiv, monkeypatch, mailoutbox):
    def refuse(*args):
        raise ConnectionRefusedError

    arxiv.fail("404")
    with monkeypatch.context() as patch:
        patch.setattr("papers.fetching.alerts.mail_admins", refuse)
        site.at(WED, 7).sweep()

    site.at(WED, 8).sweep()

    assert len(mailoutbox) == 1


@pytest.mark.slow
def test_progress_resets_the_back_off(fresh_site, arxiv, time_machine):
    fresh_site.publish(MON - timedelta(42), WED)
    arxiv.page_size = 10
    arxiv.fail("404", on="oai")
    fresh_site.at(WED, 7)
    follow_schedule(fresh_site, time_machine, until=new_york(WED, 9))
    arxiv.recover()
    arxiv.fail("404", on="oai", after=2)

    (moment,) = follow_schedule(fresh_site, time_machine, until=new_york(WED, 9, 3))

    assert current_activity().next_attempt == moment + timedelta(minutes=2)


def test_a_fault_of_our_own_backs_off_too(site, arxiv, monkeypatch):
    monkeypatch.setattr("papers.storing.ingest.store_papers", None)
    arxiv.publish(WED)

    with pytest.raises(TypeError):
        site.at(WED, 1).sweep()

    activity = current_activity()
    assert "inside Peer Revenue" in activity.error
    assert activity.next_attempt > timezone.now() + timedelta(minutes=1)
    assert not activity.running
    assert set(site.stored()) == {MON, TUE}
