"""Time the site's pages on the papers that it holds, and weigh a listing page.

    python -m benchmarks.pages [--loads 15] [NAME ...]

Times are medians on the clock, through every middleware and gzip, with no web server. "Cold" is a
visitor with an empty cache. The reader is invented, and is deleted at the end.
"""

import argparse
import gzip
import re
import statistics
import time

from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from accounts.users import delete_account
from accounts.watching.changes import add_watch
from accounts.watching.targets import find_target
from markets.board import live_stocks
from papers.models import Paper

HEADERS = {"Host": "localhost", "Accept-Encoding": "gzip"}
WATCHES = [
    ("category", "cs.DC"),
    ("category", "cs.LG"),
    ("word", "agent"),
    ("author", "Wei Wang"),
    ("search", '"speculative decoding"'),
]


def choose_pages() -> dict[str, str]:
    paper = Paper.objects.filed_in(["cs.LG"]).order_by("-listed_on", "arxiv_id")[0]
    words = [s.term.slug for s in sorted(live_stocks(), key=lambda s: s.index, reverse=True)[:5]]
    return {
        "cs.DC": "/papers/cs.DC/",
        "math.AG": "/papers/math.AG/",
        "cs": "/papers/cs/",
        "front": "/",
        "paper": paper.get_absolute_url(),
        "author": paper.authorships.all()[0].author.get_absolute_url(),
        "word": f"/words/{words[0]}/",
        "market": "/market/",
        "leaderboard": "/leaderboard/",
        "status": "/status/",
        "feed": "/feeds/papers/cs.DC/",
        "api": "/api/v1/papers?category=cs.DC&limit=25",
    }


def time_page(client: Client, path: str, loads: int, *, cold: bool = False) -> float:
    times = []
    for _ in range(loads + 1):
        if cold:
            cache.clear()
        started = time.perf_counter()
        status = client.get(path).status_code
        times.append(1000 * (time.perf_counter() - started))
        if status != 200:
            raise SystemExit(f"{path} answered {status}.")
    return statistics.median(times[1:])


def count_queries(client: Client, path: str) -> int:
    with CaptureQueriesContext(connection) as queries:
        client.get(path)
    return len(queries)


def weigh(client: Client, path: str) -> None:
    page = client.get(path).content
    html = gzip.decompress(page).decode()
    sizes = {"html": len(page), "css": 0, "js": 0}
    for url, kind in set(re.findall(r'"(/static/[^"]+\.(css|js)(?:\?[^"]*)?)"', html)):
        sizes[kind] += len(client.get(url).getvalue())
    parts = ", ".join(f"{kind} {size / 1000:.1f}" for kind, size in sizes.items())
    print(f"{path}: {html.count('<article')} papers, {sum(sizes.values()) / 1000:.1f} KB ({parts})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--loads", type=int, default=15)
    options = parser.parse_args()
    pages = {n: p for n, p in choose_pages().items() if n in options.names or not options.names}

    visitor, reader = Client(headers=HEADERS), Client(headers=HEADERS)
    user = User.objects.create_user(f"benchmark-{time.time_ns()}@example.invalid")
    try:
        for kind, value in WATCHES:
            add_watch(user, find_target(kind, value))
        reader.force_login(user)
        print(f"{Paper.objects.count():,} papers on {connection.display_name}")
        print(f"{'ms':<14}{'visitor':>10}{'signed in':>10}{'cold':>10}{'queries':>10}")
        for name, path in pages.items():
            times = [
                time_page(visitor, path, options.loads),
                time_page(reader, path, options.loads),
                time_page(visitor, path, options.loads, cold=True),
            ]
            figures = "".join(f"{figure:10.1f}" for figure in times)
            print(f"{name:<14}{figures}{count_queries(reader, path):10}", flush=True)
        for path in ("/papers/cs.DC/", "/papers/math.AG/", "/papers/cs/"):
            weigh(visitor, path)
    finally:
        delete_account(user)


if __name__ == "__main__":
    main()
