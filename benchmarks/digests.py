"""Time one listing's digests for many readers, through a real SMTP server on loopback.

    python -m benchmarks.digests CORPUS [--readers 10000] [--listings 6]

CORPUS is any file of papers that `import_papers` reads. Its last listing is the one that is
timed. Those before it are recorded as sent, so that readers have a past to check against.
Each reader watches two categories, two words and an author, drawn as often as papers use them.

It works in a throwaway database: SQLite, or one created beside DATABASE_URL's on PostgreSQL.
CPU time and memory are the sender's alone: the SMTP server is another process.
"""

import argparse
import gzip
import multiprocessing
import random
import resource
import socket
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from multiprocessing.connection import Connection
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP, Envelope, Session
from allauth.account.models import EmailAddress
from django.db import connection
from django.test import override_settings
from django.utils import timezone

from accounts.digests.choosing import UnsentPapers, load_readers
from accounts.digests.sending import Report, send_due_digests
from accounts.models import Digest, Subscription, User, Watch
from benchmarks.throwaway import throwaway_database
from markets.lifecycle.settlement import settle_due
from papers.arxiv.records import Record
from papers.importing.paper_files import Found, read_papers
from papers.models import Authorship, Backfill, DaySource, Filing, Mention
from papers.storing.counting import count_listing
from papers.storing.ingest import store_papers
from papers.storing.term_history import count_new_terms

chance = random.Random(1)


class Sink:
    def __init__(self) -> None:
        self.received: list[tuple[str, int]] = []

    async def handle_DATA(self, server: SMTP, session: Session, mail: Envelope) -> str:  # noqa: N802
        self.received.append((mail.rcpt_tos[0], len(mail.content)))
        return "250 OK"


def receive(pipe: Connection, port: int) -> None:
    server = Controller(sink := Sink(), hostname="127.0.0.1", port=port, ready_timeout=60)
    server.start()
    pipe.send("listening")
    pipe.recv()
    pipe.send((sink.received, time.process_time()))
    server.stop()


@contextmanager
def mail_server(port: int) -> Iterator[Connection]:
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=receive, args=[theirs, port])
    process.start()
    try:
        ours.recv()
        yield ours
    finally:
        process.terminate()


def read_records(corpus: Path) -> Iterator[Record]:
    with (gzip.open if corpus.suffix == ".gz" else open)(corpus, "rb") as stream:
        yield from (item.record for item in read_papers(stream) if isinstance(item, Found))


def publish(records: list[Record], day: date, *, history: bool = False) -> int:
    papers = [replace(r, day_source=DaySource.OBSERVED) for r in records if r.listed_on == day]
    store_papers(papers, news=not history)
    count_listing(day, history=history)
    if history:
        Backfill.objects.create(first_day=day, last_day=day, ended_at=timezone.now())
    count_new_terms()
    settle_due()
    return len(papers)


def add_readers(count: int) -> None:
    choices = [
        ("category", 2, list(Filing.objects.values_list("category", "category"))),
        ("word", 2, list(Mention.objects.values_list("term__slug", "term__name"))),
        ("author", 1, list(Authorship.objects.values_list("author__slug", "name"))),
    ]
    made = timezone.now() - timedelta(days=365)
    for start in range(0, count, 500):
        users = User.objects.bulk_create(
            User(email=f"reader{n}@example.org", handle=f"reader{n}")
            for n in range(start, min(start + 500, count))
        )
        EmailAddress.objects.bulk_create(
            EmailAddress(user=user, email=user.email, verified=True, primary=True) for user in users
        )
        Watch.objects.bulk_create(
            Watch(
                user=user,
                kind=kind,
                value=value,
                name=name,
                scope=Watch.MINE if kind == "word" else Watch.ALL,
                created_at=made,
            )
            for user in users
            for kind, wanted, population in choices
            for value, name in draw(population, wanted).items()
        )


def draw(population: list[tuple[str, str]], wanted: int) -> dict[str, str]:
    drawn: dict[str, str] = {}
    while len(drawn) < wanted:
        drawn.update([chance.choice(population)])
    return drawn


def record_the_past() -> None:
    """What sending the news so far would have left behind, without the mail."""
    now = timezone.now()
    news, ids = UnsentPapers(now), list(User.objects.values_list("pk", flat=True))
    for start in range(0, len(ids), 100):
        users = User.objects.filter(pk__in=ids[start : start + 100])
        readers = load_readers([Subscription(user=user) for user in users])
        digests = []
        for reader in readers:
            sent = news.find_unsent(reader, set()).paper_ids
            digests.append(
                Digest(user=reader.user, status="sent", papers=0, size=0, paper_ids=sent)
            )
            reader.subscription.fingerprint = reader.fingerprint
            reader.subscription.covered_until = now
        Subscription.objects.bulk_create(reader.subscription for reader in readers)
        Digest.objects.bulk_create(digests)


def resident_megabytes() -> float:
    """As it is now on Linux. Elsewhere, the highest so far."""
    if (statm := Path("/proc/self/statm")).exists():
        return int(statm.read_text().split()[1]) * resource.getpagesize() / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def measure(corpus: Path, readers: int, listings: int, server: Connection) -> None:
    days = sorted({record.listed_on for record in read_records(corpus)})[-listings - 1 :]
    records = [record for record in read_records(corpus) if record.listed_on in days]
    publish(records, days[0], history=True)
    for day in days[1:-1]:
        publish(records, day)
    add_readers(readers)
    record_the_past()
    papers = publish(records, days[-1])
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")
    print(f"{papers:,} papers of {days[-1]}, after {len(days) - 2} listings of news")

    def note(report: Report) -> None:
        if report.seen % max(report.due // 10, 1) == 0:
            seconds, memory = time.perf_counter() - wall, resident_megabytes()
            print(f"{report.seen:>8,} readers {seconds:>7.1f} s {memory:>6.0f} MB", flush=True)

    wall, cpu = time.perf_counter(), time.process_time()
    report = send_due_digests(progress=note)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    server.send("done")
    received, server_cpu = server.recv()
    assert report.seen == readers
    assert report.sent == report.outcomes.total() == len(received)
    assert set(Counter(address for address, _ in received).values()) == {1}
    sizes = [size for _, size in received]
    print(f"{report.sent:,} digests in {wall:.1f} s")
    print(f"CPU per reader: {cpu / readers * 1000:.1f} ms", end="; ")
    print(f"the SMTP server's: {server_cpu / readers * 1000:.1f} ms")
    print(f"Bytes per message: median {statistics.median(sizes):,.0f}, largest {max(sizes):,}")

    cpu = time.process_time()
    for _ in range(20):
        assert send_due_digests().due == 0
    print(f"A sweep with nothing due: {(time.process_time() - cpu) / 20 * 1000:.1f} ms CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--readers", type=int, default=10_000)
    parser.add_argument("--listings", type=int, default=6, help="that come as news")
    options = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    smtp = override_settings(
        SENDS_MAIL=True,
        EMAIL_BACKEND="django.core.mail.backends.smtp.EmailBackend",
        EMAIL_HOST="127.0.0.1",
        EMAIL_PORT=port,
        EMAIL_HOST_USER="",
        EMAIL_USE_TLS=False,
        EMAIL_USE_SSL=False,
    )
    with smtp, mail_server(port) as server, throwaway_database():
        measure(options.corpus, options.readers, options.listings, server)


if __name__ == "__main__":
    main()
