"""Time the market's public pages, on the site's own papers. It writes nothing to the database.

    python -m benchmarks.market_pages

It needs a database whose words have opened. "Cold" is with an empty cache.
"""

import os
import statistics
import time

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "peerrevenue.settings")
os.environ["REDIS_URL"] = ""  # The cache that this empties must be its own.
django.setup()

from django.core.cache import cache  # noqa: E402
from django.db import connection  # noqa: E402
from django.test import Client  # noqa: E402
from django.test.utils import CaptureQueriesContext  # noqa: E402

from markets.board import live_stocks  # noqa: E402
from papers.models import Paper  # noqa: E402

LOADS = 7


def time_page(client: Client, path: str, *, cold: bool) -> float:
    """The median, in milliseconds of this process's CPU time."""
    times = []
    for _ in range(LOADS):
        if cold:
            cache.clear()
        started = time.process_time()
        status = client.get(path).status_code
        times.append(1000 * (time.process_time() - started))
        if status != 200:
            raise SystemExit(f"{path} answered {status}.")
    return statistics.median(times)


def main() -> None:
    stocks = sorted(live_stocks(), key=lambda stock: stock.index, reverse=True)
    if not stocks:
        raise SystemExit("No word is on the market. Fetch or import some listings first.")
    commonest = stocks[0].term.get_absolute_url()
    five = ",".join(stock.term.slug for stock in stocks[:5])
    pages = {
        "market": "/market/",
        "commonest word": commonest,
        "  all its past": f"{commonest}?range=all",
        "  one day's papers": f"{commonest}?day={stocks[0].day}",
        "  its card": f"{commonest}card/",
        "rarest word": stocks[-1].term.get_absolute_url(),
        "five words compared": f"/market/compare/?words={five}&range=1y",
        "leaderboard": "/leaderboard/",
    }
    print(f"{Paper.objects.count():,} papers, {len(stocks)} words; CPU time, median of {LOADS}")
    client = Client(headers={"Host": "localhost"})
    for name, path in pages.items():
        cold, warm = (time_page(client, path, cold=cold) for cold in (True, False))
        with CaptureQueriesContext(connection) as queries:
            client.get(path)
        print(f"{name:22}{cold:5.0f} ms cold {warm:5.0f} ms warm {len(queries):3} queries")


if __name__ == "__main__":
    main()
