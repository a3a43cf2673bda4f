"""Time the front page and the matching of many readers, on the site's own papers.

    python -m benchmarks.watching [READERS]

It needs a database with some listings. Its readers are invented, and are rolled back at the end.
"""

import os
import random
import statistics
import sys
import time
import tracemalloc

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "peerrevenue.settings")
django.setup()

from django.db import transaction  # noqa: E402
from django.db.models import Count  # noqa: E402
from django.test import Client  # noqa: E402

from accounts.models import User  # noqa: E402
from accounts.models.watches import Watch  # noqa: E402
from accounts.watching.changes import add_watch  # noqa: E402
from accounts.watching.grouping import group_papers  # noqa: E402
from accounts.watching.targets import find_target  # noqa: E402
from accounts.watching.watchlists import Watchlist  # noqa: E402
from accounts.watching.windows import Window  # noqa: E402
from papers.models import Authorship, Filing, Mention, Paper  # noqa: E402

LOADS = 30
WATCHLISTS = {
    "cs.DC": [("category", "cs.DC")],
    "cs": [("category", "cs")],
    "one rare author": [("author", "Terence Tao")],
    "five mixed": [
        ("category", "cs.DC"),
        ("category", "cs.LG"),
        ("word", "agent"),
        ("author", "Wei Wang"),
        ("search", '"speculative decoding"'),
    ],
}


def time_front_page(title: str, watches: list[tuple[str, str]]) -> None:
    user = User.objects.create_user(f"{len(title)}-{watches[0][0]}@benchmark.invalid")
    for kind, text in watches:
        add_watch(user, find_target(kind, text), initials=kind == "author")
    client = Client(headers={"Host": "localhost"})
    client.force_login(user)
    times = []
    for _ in range(LOADS):
        start = time.process_time()
        response = client.get("/")
        times.append(time.process_time() - start)
    cards = response.text.count("<article")
    print(f"Front page, {title}: {statistics.median(times) * 1000:.1f} ms, {cards} papers")


def time_matching(readers: int) -> None:
    size, day = max((n, d) for d, n in Paper.objects.values_list("listed_on").annotate(Count("pk")))
    tracemalloc.start()
    window = Window.of_days(day, day)
    megabytes = tracemalloc.get_traced_memory()[0] / 1e6
    tracemalloc.stop()
    # Drawn from the day's own rows, so that a busy category is as often watched as it is busy.
    codes = list(Filing.objects.filter(listed_on=day).values_list("category", flat=True))
    words = list(Mention.objects.filter(listed_on=day).values_list("term__slug", flat=True))
    names = list(
        Authorship.objects.filter(paper__listed_on=day).values_list("author__slug", "name")
    )
    choose = random.Random(1).choice
    start, matched = time.process_time(), 0
    for _ in range(readers):
        slug, name = choose(names)
        watches = [
            Watch(pk=1, kind="category", value=choose(codes)),
            Watch(pk=2, kind="category", value=choose(codes)),
            Watch(pk=3, kind="word", value=choose(words), scope=Watch.MINE),
            Watch(pk=4, kind="word", value=choose(words), scope=Watch.MINE),
            Watch(pk=5, kind="author", value=slug, name=name, initials=True),
        ]
        matched += sum(len(group.papers) for group in group_papers(window, Watchlist(watches, [])))
    print(
        f"{readers:,} readers, {size:,} papers: {time.process_time() - start:.1f} s, "
        f"{matched / readers:.0f} papers each, a window of {megabytes:.1f} MB"
    )


if __name__ == "__main__":
    print("CPU time; a page's is the median of", LOADS, "loads.")
    with transaction.atomic():
        for title, watches in WATCHLISTS.items():
            time_front_page(title, watches)
        transaction.set_rollback(True)
    time_matching(int(sys.argv[1]) if sys.argv[1:] else 10_000)
