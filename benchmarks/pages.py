"""Time the site's pages on the papers that it holds, and weigh a listing page.

    python -m benchmarks.pages [--loads 30] [NAME ...]

Each cell is the median and the fastest of the loads, on the clock, through every middleware and
gzip, with no web server. "Cold" is a visitor with an empty cache. The pages take turns, with a
fixed loop among them that shows how steady the machine was. The reader is invented, and is deleted.
"""

import argparse
import gzip
import re
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.identity.users import delete_account
from accounts.models import User
from accounts.watching.changes import add_watch
from accounts.watching.targets import find_target
from markets.status.prices import live_stocks
from papers.models import Paper

HEADERS = {"Host": "localhost", "Accept-Encoding": "gzip"}
WATCHES = [
    ("category", "cs.DC"),
    ("category", "cs.LG"),
    ("word", "agent"),
    ("author", "Wei Wang"),
    ("search", '"speculative decoding"'),
]
PRIVATE = {
    "watchlist": "/watchlist/",
    "portfolio": "/portfolio/",
    "admin": "/admin/papers/paper/",
}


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
        **PRIVATE,
    }


def load(client: Client, path: str) -> None:
    if (status := client.get(path).status_code) != 200:
        raise SystemExit(f"{path} answered {status}.")


def clock(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def time_once(visitor: Client, reader: Client, name: str, path: str) -> dict[str, float]:
    times = {}
    if name not in PRIVATE:
        cache.clear()
        times["cold"] = clock(partial(load, visitor, path))
        times["visitor"] = clock(partial(load, visitor, path))
    load(reader, path)
    return times | {"signed in": clock(partial(load, reader, path))}


def sum_up(times: list[float]) -> str:
    return f"{statistics.median(times):9.1f}{min(times):7.1f}" if times else " " * 16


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
    parser.add_argument("--loads", type=int, default=30)
    options = parser.parse_args()
    pages = {n: p for n, p in choose_pages().items() if n in options.names or not options.names}

    visitor, reader = Client(headers=HEADERS), Client(headers=HEADERS)
    user = User.objects.create_superuser(f"benchmark-{time.time_ns()}@example.invalid")
    try:
        for kind, value in WATCHES:
            add_watch(user, find_target(kind, value))
        reader.force_login(user)
        print(f"{Paper.objects.count():,} papers on {connection.display_name}")
        times, loops = defaultdict(list), []
        for _ in range(options.loads):
            for name, path in pages.items():
                loops.append(clock(lambda: {str(n % 500): n for n in range(50_000)}))
                for who, taken in time_once(visitor, reader, name, path).items():
                    times[name, who].append(taken)
        columns = ("visitor", "signed in", "cold")
        print(f"{'ms':<12}{''.join(f'{who:>16}' for who in columns)}{'queries':>9}")
        for name, path in pages.items():
            load(reader, path)
            figures = "".join(sum_up(times[name, who]) for who in columns)
            print(f"{name:<12}{figures}{count_queries(reader, path):9}")
        print(f"{'fixed loop':<12}{sum_up(loops)}")
        for path in ("/papers/cs.DC/", "/papers/math.AG/", "/papers/cs/"):
            weigh(visitor, path)
    finally:
        delete_account(user)


if __name__ == "__main__":
    main()
