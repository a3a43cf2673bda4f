"""Follow one process's memory through a month of listings, and then time it while it idles.

    python -m benchmarks.month CORPUS [--listings 22] [--readers 100] [--idle 60]

The process runs the worker and the schedule, as `up` does, and its clock jumps to each listing's
day. Then digests are made, readers load pages, and every scheduled sweep is queued many times
over: far fewer than in a real day, but enough to show a leak. It works in a throwaway database,
and reads Linux's /proc.
"""

import argparse
import pickle
import time
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import time_machine
from celery.worker import state
from django.test import Client, override_settings

from accounts.digests.sending import send_due_digests
from accounts.models import Digest, User
from benchmarks.digests import add_readers, chance, publish, read_records, resident_megabytes
from benchmarks.throwaway import throwaway_database
from papers.arxiv.calendar import previous_listing_day
from papers.arxiv.records import Record
from papers.storing.counting import mark_none, missing_days
from peerrevenue.celery import app
from peerrevenue.ops.server import background_jobs

VISITS = 10
SWEEPS = 30


def read_pages(papers: list[Record]) -> None:
    for user in User.objects.order_by("?")[:VISITS]:
        client, paper = Client(headers={"Host": "localhost"}), chance.choice(papers)
        client.force_login(user)
        for path in [
            "/",
            "/market/",
            f"/papers/{paper.categories[0]}/",
            f"/abs/{paper.arxiv_id}/",
            f"/search/?q={max(paper.title.split(), key=len)}",
        ]:
            assert client.get(path, follow=True).status_code == 200


def sort_into_days(corpus: Path, folder: Path) -> list[Path]:
    """Write a file for each listing, so that the corpus does not count as the site's memory."""
    for record in read_records(corpus):
        with (folder / str(record.listed_on)).open("ab") as file:
            pickle.dump(record, file)
    return sorted(folder.iterdir())


def publish_day(path: Path, *, history: bool = False) -> list[Record]:
    records = []
    with path.open("rb") as file:
        while file.peek(1):
            records.append(pickle.load(file))
    day = date.fromisoformat(path.name)
    for skipped in missing_days(previous_listing_day(day)):  # Or the market would wait for it.
        mark_none(skipped, "The corpus has no papers of this day.")
    publish(records, day, history=history)
    return records


def wait_for_the_worker() -> None:
    time.sleep(2)  # It looks for messages once a second.
    while state.reserved_requests:
        time.sleep(1)


def live_a_month(days: list[Path], readers: int) -> None:
    with time_machine.travel(f"{days[0].name} 12:00Z") as clock:
        publish_day(days[0], history=True)
        add_readers(readers)
        for number, day in enumerate(days[1:], 1):
            clock.move_to(f"{day.name} 12:00Z")
            papers = publish_day(day)
            send_due_digests()
            read_pages(papers)
            for entry in [*app.conf.beat_schedule.values()] * SWEEPS:
                app.tasks[entry["task"]].delay()
            wait_for_the_worker()
            sent = Digest.objects.filter(created_at__date=day.name).count()
            print(f"Listing {number:>2}: {sent} digests, {resident_megabytes():.0f} MB", flush=True)


def measure_share_of_core(seconds: float) -> float:
    started = time.process_time()
    time.sleep(seconds)
    return (time.process_time() - started) / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--listings", type=int, default=22)
    parser.add_argument("--readers", type=int, default=100)
    parser.add_argument("--idle", type=int, default=60, help="seconds")
    options = parser.parse_args()
    no_mail = override_settings(EMAIL_BACKEND="django.core.mail.backends.dummy.EmailBackend")
    with no_mail, TemporaryDirectory() as folder, throwaway_database(), background_jobs():
        days = sort_into_days(options.corpus, Path(folder))
        live_a_month(days[-options.listings - 1 :], options.readers)
        while measure_share_of_core(20) > 0.05:
            print("Waiting for the last listing's background work.", flush=True)
        print(f"Idle: {measure_share_of_core(options.idle):.2%} of a core")
        print(f"At rest: {resident_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
