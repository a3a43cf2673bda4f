from datetime import date, timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError, connection
from django.utils import timezone

from papers.models import Backfill, Listing
from peerrevenue.celery import app
from peerrevenue.ops import health, workers

pytestmark = pytest.mark.django_db

THURSDAY = date(2026, 8, 13)


@pytest.fixture(autouse=True)
def _counted_on_thursday(settings, time_machine):
    time_machine.move_to("2026-08-13 12:00Z", tick=False)
    settings.ARXIV_FETCH = True
    Listing.objects.create(day=THURSDAY, status=Listing.Status.COUNTED)
    Backfill.objects.create(first_day=THURSDAY, last_day=THURSDAY, ended_at=timezone.now())
    work()


def work():
    for queue in app.conf.task_queues:
        health.note_work(queue.name)


def test_a_healthy_site_says_how_old_its_last_listing_is(client):
    assert client.get("/healthz?strict").json() == {
        "status": "ok",
        "database": "ok",
        "queue": {
            "status": "ok",
            "idle_seconds": {"fetch": 0, "settle": 0, "mail": 0, "default": 0},
        },
        "last_listing": {"day": "2026-08-13", "age_seconds": 12 * 3600, "overdue": False},
    }


def test_a_queue_that_nobody_works_fails_only_the_strict_check(client, time_machine):
    time_machine.shift(181)
    health.note_work("settle")
    response = client.get("/healthz")
    assert (response.status_code, response.json()["queue"]["status"]) == (200, "stalled")
    assert client.get("/healthz?strict").status_code == 503


@pytest.mark.parametrize(("hours", "status"), [(36, "ok"), (38, "degraded")])
def test_a_listing_is_overdue_on_the_evening_of_its_day(client, time_machine, hours, status):
    time_machine.shift(timedelta(hours=hours))
    work()
    assert client.get("/healthz").json()["status"] == status


def test_without_redis_the_site_is_degraded(client, settings):
    settings.REDIS_URL = "redis://127.0.0.1:1/0"
    report = client.get("/healthz").json()
    assert (report["status"], report["queue"]["status"]) == ("degraded", "unreachable")


def test_without_the_database_the_site_is_down(client):
    def refuse(*query):
        raise OperationalError

    with connection.execute_wrapper(refuse):
        response = client.get("/healthz")
    assert (response.status_code, response.json()["database"]) == (503, "unreachable")


def test_expired_sessions_are_cleared():
    for key, days in [("old", -1), ("new", 1)]:
        Session.objects.create(session_key=key, expire_date=timezone.now() + timedelta(days))
    workers.clear_sessions()
    assert [session.pk for session in Session.objects.all()] == ["new"]
