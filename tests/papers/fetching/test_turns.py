"""Several threads and processes, and processes that die."""

import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from threading import Event

import pytest
from django.db import connection

from papers.arxiv import calendar
from papers.fetching import lease
from papers.fetching.errors import StoppedError
from papers.fetching.lookup import fetch_paper
from papers.fetching.state import current_activity
from papers.models import Lease, Term
from peerrevenue.pipeline import advance, settle
from tests.papers.fetching.story import WED


def in_thread(pool, work):
    def run():
        with closing(connection):
            return work()

    return pool.submit(run)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_two_fetches_at_once_take_turns_and_double_nothing(site, arxiv):
    arxiv.publish(WED, 20)
    site.at(WED, 1)

    with ThreadPoolExecutor() as pool:
        outcomes = [future.result() for future in [in_thread(pool, site.fetch) for _ in range(2)]]

    assert sorted(outcome.added for outcome in outcomes) == [0, 20]
    assert site.listing(WED).counted_papers == 20


@pytest.mark.django_db(transaction=True)
def test_a_stop_ends_a_hung_request_and_frees_the_lease(site, arxiv):
    arxiv.fail("hang", times=1)
    site.at(WED, 1)
    stop = Event()

    with ThreadPoolExecutor() as pool:
        running = in_thread(pool, lambda: advance(stop=stop))
        wait_until(lambda: arxiv.requests)
        activity, second = current_activity(), site.sweep()
        stop.set()
        assert running.result(timeout=30).stopped

    assert (activity.running, activity.progress) == (True, "Reading today's feeds")
    assert not second.ran
    assert not current_activity().running
    assert site.sweep().ran


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_a_reader_gets_a_turn_during_a_long_harvest(site, arxiv, settings):
    (old,) = arxiv.publish(date(2020, 1, 8), 1)
    arxiv.publish(WED, 100)
    arxiv.page_size, settings.ARXIV_DELAY = 1, 0.3
    site.at(WED, 1)
    stop = Event()

    with ThreadPoolExecutor() as pool:
        in_thread(pool, lambda: advance(stop=stop))
        try:
            wait_until(lambda: arxiv.requests)
            paper = fetch_paper(old)
            assert current_activity().running
        finally:
            stop.set()

    assert paper.arxiv_id == old
    assert all(b.at - a.at >= 0.3 for a, b in pairwise(arxiv.requests))


def test_a_lease_on_another_machine_lapses_and_its_holder_then_stops(db, time_machine, monkeypatch):
    monkeypatch.setattr(lease, "RENEWAL", 0)
    time_machine.move_to(datetime(2026, 2, 11, tzinfo=UTC))
    first, second = lease.Turn(lease.FETCH), lease.Turn(lease.FETCH)
    first.holder = "elsewhere 1 abc"
    assert first.take()

    time_machine.shift(lease.TERM - 10)
    first.renew()
    time_machine.shift(lease.TERM - 10)
    assert not second.take()

    time_machine.shift(11)
    assert second.take()
    with pytest.raises(StoppedError):
        first.renew()
    first.release()
    assert Lease.objects.get().holder == second.holder


@pytest.mark.slow
def test_the_command_carries_on_after_being_killed(arxiv, tmp_path):
    newest = calendar.latest_announced_day(datetime.now(UTC) - timedelta(days=2))
    for day in calendar.listing_days(newest - timedelta(20), newest):
        arxiv.publish(day, 4)
    arxiv.page_size = 10
    arxiv.fail("hang", on="oai", after=5, times=1)
    command = [sys.executable, "manage.py", "fetch", "--days", "14"]
    own = {"PEERREVENUE_DATA_DIR": str(tmp_path), "DATABASE_URL": "", **arxiv.environment}
    environment = os.environ | own | {"DJANGO_SETTINGS_MODULE": "peerrevenue.settings"}

    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as killed:
        try:
            wait_until(lambda: sum(request.source == "oai" for request in arxiv.requests) == 6)
        finally:
            killed.kill()
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)

    assert "Waiting" not in result.stdout
    with closing(sqlite3.connect(tmp_path / "db.sqlite3")) as database:
        query = "SELECT day, counted_papers FROM papers_listing WHERE status = 'counted'"
        counts = dict(database.execute(query))
    first = calendar.eastern_date(datetime.now(UTC)) - timedelta(14)
    assert counts == {str(day): 4 for day in calendar.listing_days(first, newest)}


def test_a_stop_leaves_a_new_word_to_be_counted_later(site):
    term = Term.objects.create(name="toy", slug="toy")
    stop = Event()
    stop.set()

    settle(stop=stop)
    assert not term.counts.exists()

    settle()
    assert [count.mentions for count in term.counts.all()] == [3, 3]
