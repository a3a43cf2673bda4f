from datetime import timedelta

import pytest

from accounts.digests.sending import send_due_digests
from accounts.models import Subscription
from markets.status.hours import market_hours
from papers.models import Listing, Paper
from papers.storing.counting import mark_none
from peerrevenue.celery import app
from peerrevenue.ops.beat import Scheduler
from tests.accounts.digests.helpers import mailed, subscriber
from tests.arxiv_server import new_york
from tests.papers.fetching.story import FRI, MON, THU, TUE, WED
from tests.smtp_server import smtp  # noqa: F401

WEEKS = timedelta(21)


@pytest.mark.slow
@pytest.mark.usefixtures("operator")
@pytest.mark.parametrize("error", [WEEKS, -WEEKS])
def test_nothing_is_decided_by_a_wrong_clock(site, arxiv, mailoutbox, error):
    arxiv.publish(WED)
    arxiv.now = new_york(WED, 1)
    before = list(Listing.objects.values())

    assert "clock is 3 weeks" in site.at(WED + error, 1).sweep().error
    site.at(WED + error, 2).sweep()

    assert list(Listing.objects.values()) == before
    assert ["clock is wrong" in mail.subject for mail in mailoutbox] == [True]
    site.at(WED, 1).sweep()
    assert site.status(WED) == "counted"


@pytest.mark.slow
@pytest.mark.parametrize("sends_date", [True, False])
@pytest.mark.parametrize("error", [5 * WEEKS, -5 * WEEKS])
def test_a_first_run_keeps_no_plan_made_by_a_wrong_clock(fresh_site, arxiv, error, sends_date):
    if not sends_date:
        error = abs(error)  # A slow clock that nothing contradicts only asks for more history.
    arxiv.now, arxiv.sends_date = new_york(WED, 9), sends_date
    arxiv.fail("503")
    fresh_site.at(WED + error, 9).sweep()
    arxiv.recover()
    fresh_site.publish(MON - timedelta(42), WED, 2)

    fresh_site.at(WED, 9).sweep()

    fresh_site.assert_has_everything(since=WED - timedelta(30))
    assert Listing.objects.earliest("day").day == WED - timedelta(30)


@pytest.mark.slow
@pytest.mark.parametrize("hour", [None, 8])
def test_a_site_recovers_from_times_in_the_future(site, arxiv, smtp, hour):  # noqa: F811
    Subscription.objects.create(user=subscriber(time_zone="America/New_York"), hour=hour)
    ids = site.publish(WED, THU)
    mark_none(FRI, "A curator's holiday.")
    arxiv.now, arxiv.sends_date = new_york(WED, 9), False
    site.at(WED + WEEKS, 9).sweep()
    send_due_digests()
    assert Listing.objects.filter(status="none").count() == 14
    arxiv.now = None

    assert site.at(WED, 10).sweep().ran

    assert Listing.objects.get(day__gt=WED).day == FRI
    site.at(WED, 21)
    assert not market_hours().open
    site.at(THU, 9).sweep()
    send_due_digests()
    assert market_hours().open
    assert [sorted(papers) for papers in mailed(smtp)] == [ids[WED], ids[THU]]


@pytest.mark.slow
def test_a_clock_that_is_far_behind_rewrites_no_record(site, arxiv):
    arxiv.publish(WED)
    site.at(WED, 1).sweep()
    before = list(Paper.objects.order_by("pk").values_list("arrived_at"))

    site.at(TUE - WEEKS, 1).sweep()

    assert list(Paper.objects.order_by("pk").values_list("arrived_at")) == before


def test_beat_carries_on_when_the_clock_is_put_back(time_machine, monkeypatch):
    sent = set()
    monkeypatch.setattr(Scheduler, "apply_entry", lambda _, entry, producer: sent.add(entry.name))
    time_machine.move_to(new_york(WED + WEEKS))
    scheduler = Scheduler(app)
    scheduler.tick()

    time_machine.move_to(new_york(WED))
    scheduler.tick()
    time_machine.shift(31)
    while not scheduler.tick():
        pass

    assert {"fetch", "digests", "settle"} <= sent
