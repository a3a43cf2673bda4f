"""Time pages and settlement with the shipped words, and again with 3,000 open.

    python -m benchmarks.many_words [--words 3000] [--traders 1000]

It works in a throwaway database, on invented papers. The added words are as readers open them:
not highlighted, and each in a few of a listing's papers. Figures are this process's CPU time.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.models import User
from benchmarks.settlement import LAST_HISTORY, add_traders, chance, count_listing
from benchmarks.throwaway import throwaway_database
from markets.lifecycle.settlement import settle_due
from papers.arxiv.calendar import listing_days, next_listing_day
from papers.arxiv.records import Record
from papers.models import Backfill, CacheVersion, DaySource, Term
from papers.storing import counting
from papers.storing.ingest import store_papers

LISTINGS, PAPERS, WORDS_A_PAPER, REPEATS = 22, 500, 12, 15
PAGES = ["/papers/cs.DC/", "/market/", "/words/agent/", "/portfolio/", "/trends/?q=agent"]


def time_cpu(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


def invent_papers(day: date, names: list[str]) -> list[Record]:
    return [
        Record(
            arxiv_id=f"{day:%y%m}.{number:05}",
            title="An Invented Paper",
            abstract=f"On agents and {', '.join(chance.sample(names, WORDS_A_PAPER))}.",
            authors="Ann Lemma",
            categories=("cs.DC",),
            listed_on=day,
            day_source=DaySource.OBSERVED,
        )
        for number in range(1, PAPERS + 1)
    ]


def measure(words: int, traders: int) -> dict[str, float]:
    fixed = {"highlighted": False, "opens_itself": True, "counted_at": timezone.now()}
    Term.objects.bulk_create(
        Term(slug=f"topic{n}-theory", name=f"topic{n} theory", field="cs", **fixed)
        for n in range(words - Term.objects.count())
    )
    CacheVersion.objects.renew(Term.VERSION_NAME)
    names = dict(Term.objects.values_list("pk", "name"))
    days = listing_days(LAST_HISTORY - timedelta(days=60), LAST_HISTORY)[-LISTINGS:]
    for day in days:
        count_listing(day, dict.fromkeys(names, 4), history=True)
    Backfill.objects.create(first_day=days[0], last_day=days[-1], ended_at=timezone.now())
    settle_due()
    add_traders(traders, 5)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")

    day = next_listing_day(LAST_HISTORY)
    papers = invent_papers(day, list(names.values()))
    figures = {
        "Words": float(len(names)),
        f"Store {PAPERS} papers": time_cpu(lambda: store_papers(papers, news=True)),
        "Count the listing": time_cpu(lambda: counting.count_listing(day)),
        "Settle it": time_cpu(settle_due),
    }
    client = Client(HTTP_HOST="localhost")
    client.force_login(User.objects.earliest("pk"))
    for path in PAGES:
        assert client.get(path).status_code == 200
        load = partial(client.get, path)
        figures[path] = statistics.median(time_cpu(load) for _ in range(REPEATS))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=3000)
    parser.add_argument("--traders", type=int, default=1000)
    options = parser.parse_args()
    runs = []
    for words in (0, options.words):
        with throwaway_database():
            runs.append(measure(words, options.traders))
    for label, few in runs[0].items():
        print(f"{label:<24}{few:>10,.0f}{runs[1][label]:>10,.0f}{runs[1][label] / few:>8.1f}×")


if __name__ == "__main__":
    main()
