"""Sweeps keep their periods while anything is written, and rest while nothing is."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from celery.schedules import crontab
from django.db import connection

from peerrevenue.celery import app
from peerrevenue.ops.beat import WRITE_MARK, RestingScheduler, Scheduler
from tests.factories import make_user

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def run(time_machine, monkeypatch):
    """Return a function that runs a scheduler for some seconds, and counts what it queued."""
    sent = []
    monkeypatch.setattr(Scheduler, "apply_async", lambda _, entry, **how: sent.append(entry.name))
    time_machine.move_to(datetime(2026, 3, 3, 12, tzinfo=UTC), tick=False)

    def run(scheduler, seconds):
        sent.clear()
        while seconds > 0:
            wait = scheduler.tick()
            time_machine.shift(wait)
            seconds -= wait
        return Counter(sent)

    return run


def write_from_elsewhere():
    with ThreadPoolExecutor() as pool:
        pool.submit(lambda: (make_user(), connection.close())).result()


def test_each_sweep_is_queued_at_the_start_and_then_once_in_each_period(run):
    sent = run(Scheduler(app), 60)
    assert (sent["papers"], sent["digests"], sent["fetch"], sent["sessions"]) == (30, 12, 2, 1)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Other databases share the server")
def test_sweeps_rest_while_nothing_is_written(run):
    sent = run(RestingScheduler(app), 120)
    assert (sent["papers"], sent["digests"], sent["settle"]) == (2, 2, 2)
    assert (sent["fetch"], sent["outbox"]) == (4, 24)


def test_a_write_by_anyone_wakes_each_sweep_within_its_period(run):
    scheduler = RestingScheduler(app)
    run(scheduler, 22)
    write_from_elsewhere()
    assert run(scheduler, 2)["papers"] == 1
    assert {"digests", "chat", "settle", "words", "imports"} <= set(run(scheduler, 8))


def test_no_sweep_rests_while_the_database_is_failing(run, monkeypatch):
    monkeypatch.setitem(WRITE_MARK, connection.vendor, "SELECT * FROM no_such_table")
    assert run(RestingScheduler(app), 60)["digests"] == 12


def test_an_operators_own_entries_keep_their_times(run, monkeypatch):
    for name, schedule in {"cron": crontab(), "delta": timedelta(seconds=20), "plain": 20}.items():
        monkeypatch.setitem(app.conf.beat_schedule, name, {"task": name, "schedule": schedule})
    sent = run(RestingScheduler(app), 130)
    assert (sent["cron"], sent["delta"], sent["plain"]) == (2, 6, 7)
