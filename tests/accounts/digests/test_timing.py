"""When a digest goes."""

from datetime import UTC, datetime, timedelta

import pytest

from accounts.digests.schedule import next_slot
from accounts.digests.sending import send_due_digests
from accounts.digests.subscriptions import change_subscription
from accounts.identity.users import update_profile
from accounts.models import Subscription
from papers.models import Backfill
from papers.storing.counting import count_listing
from tests.accounts.digests.helpers import TUESDAY, WEDNESDAY, arrive, count, mailed, publish
from tests.factories import MONDAY


@pytest.mark.parametrize("hour", [None, 6])
def test_half_a_listing_is_not_sent_while_it_is_arriving(user, smtp, clock, hour):
    change_subscription(user, hour=hour)
    monday = publish(MONDAY)
    half = arrive(TUESDAY)
    clock.skip(hours=1)
    assert send_due_digests().delay == "The listing of Tuesday 3 March is still arriving."
    rest = publish(TUESDAY)
    send_due_digests()
    assert mailed(smtp) == [half + rest + monday]


def test_a_listing_that_stays_incomplete_is_sent_in_the_end(user, smtp, clock):
    ids = arrive()
    clock.skip(hours=7)
    assert send_due_digests().sent == 0
    clock.skip(hours=1)
    send_due_digests()
    assert mailed(smtp) == [ids]


def test_a_digest_waits_a_little_for_its_listing_to_settle(user, smtp, clock):
    arrive()
    count_listing(MONDAY)
    assert send_due_digests().delay == "The newest listing is about to settle."
    clock.skip(minutes=5)
    assert send_due_digests().sent == 1


def test_a_site_that_was_switched_off_catches_up_before_it_sends(user, smtp, clock, settings):
    settings.ARXIV_FETCH = True
    friday = MONDAY - timedelta(days=3)
    Backfill.objects.create(first_day=friday, last_day=friday, ended_at=clock())
    clock.skip(days=2)
    ids = []
    for day in (MONDAY, TUESDAY, WEDNESDAY):
        assert mailed(smtp) == []
        ids = publish(day) + ids
        send_due_digests()
    assert mailed(smtp) == [ids]


def test_sending_to_everyone_ignores_the_hour_and_the_state_of_the_listing(user, smtp):
    change_subscription(user, frequency="weekly", weekday=4, hour=18)
    ids = arrive()
    send_due_digests(everyone=True)
    assert mailed(smtp) == [ids]


def test_a_daily_digest_keeps_to_the_readers_hour(user, smtp, clock):
    change_subscription(update_profile(user, time_zone="Asia/Kolkata"), hour=18)
    ids = publish()
    clock.now = datetime(2026, 3, 2, 12, 29, tzinfo=UTC)
    assert send_due_digests().sent == 0
    clock.skip(minutes=1)
    send_due_digests()
    arrive()
    clock.skip(hours=23)
    send_due_digests()
    assert mailed(smtp) == [ids]


def test_the_hour_follows_a_change_of_time_zone(user, smtp, clock):
    change_subscription(user, hour=18)
    update_profile(user, time_zone="Asia/Tokyo")
    publish()
    assert send_due_digests().sent == 0
    clock.now = datetime(2026, 3, 2, 9, tzinfo=UTC)
    assert send_due_digests().sent == 1


def test_a_weekly_digest_gathers_the_week(user, smtp, clock):
    change_subscription(user, frequency="weekly", weekday=2)
    ids = []
    for day in (MONDAY, TUESDAY, WEDNESDAY):
        ids = arrive(day) + ids
        count(day)
        assert send_due_digests().sent == 0
        clock.skip(days=1)
    send_due_digests()
    assert mailed(smtp) == [ids]
    assert Subscription.objects.get().due_at == datetime(2026, 3, 11, 8, tzinfo=UTC)


@pytest.mark.parametrize(
    ("hour", "start", "expected"),
    [
        (7, "03-07 00:00", ["03-07 12:00", "03-08 11:00", "03-09 11:00"]),
        (
            2,
            "03-07 00:00",
            ["03-07 07:00", "03-08 07:00", "03-09 06:00"],
        ),  # An hour that is skipped.
        (1, "10-31 00:00", ["10-31 05:00", "11-01 05:00", "11-02 06:00"]),  # One that is repeated.
    ],
)
def test_each_day_has_one_slot_when_the_clocks_change(hour, start, expected):
    moment, slots = datetime.fromisoformat(f"2026-{start}Z"), []
    for _ in expected:
        moment = next_slot(Subscription(hour=hour), "America/New_York", moment)
        slots.append(f"{moment:%m-%d %H:%M}")
    assert slots == expected
