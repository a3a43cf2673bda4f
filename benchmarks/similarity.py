"""Time similar papers and For you, uncached, on the papers that the site holds.

    peerrevenue import_papers PAPERS.jsonl.gz
    python -m benchmarks.similarity [--each 20]

Its readers are made in a transaction that is rolled back. CPU time includes PostgreSQL's if it is
on this Linux machine.
"""

import argparse
import random
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterable
from functools import partial

from accounts.recommending.ordering import order_by_taste
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client

from accounts.library.saving import Addition, add_papers
from accounts.models import User
from accounts.watching.changes import add_watch
from accounts.watching.grouping import group_papers
from accounts.watching.paper_index import PaperIndex
from accounts.watching.targets import find_target
from accounts.watching.watchlists import load_watchlist
from benchmarks.search import cpu_seconds
from papers.models import Paper
from papers.similarity.neighbours import rank_similar
from papers.similarity.pool import current_pool
from papers.similarity.storage import store_vectors

LIBRARIES = (1, 20, 200)


def report(label: str, calls: Iterable[Callable[[], object]], *, cached: bool = False) -> None:
    timings = []
    for call in calls:
        if not cached:
            cache.clear()
        cpu, wall = cpu_seconds(), time.perf_counter()
        call()
        timings.append(((cpu_seconds() - cpu) * 1000, (time.perf_counter() - wall) * 1000))
    figures = [
        f"{statistics.median(times):8.1f}{sorted(times)[int(len(times) * 0.95)]:8.1f}"
        for times in zip(*timings, strict=True)
    ]
    print(f"{label:<40}{''.join(figures)}", flush=True)


def get(client: Client, path: str) -> None:
    if (status := client.get(path).status_code) != 200:
        sys.exit(f"{path} was answered with {status}.")


def time_reader(client: Client, saved: list[int], each: int) -> None:
    """One who also watches the category of the first paper that they saved."""
    user = User.objects.create_user(f"benchmark-{len(saved)}@example.invalid")
    add_papers(user, [Addition(pk) for pk in saved])
    add_watch(user, find_target("category", Paper.objects.get(pk=saved[0]).primary_category_id))
    client.force_login(user)
    page = partial(get, client, "/for-you/")
    page()
    report(f"For you, {len(saved)} saved", [page] * each)
    report("  with its cards cached", [page] * each, cached=True)
    pool = current_pool()
    groups = group_papers(PaperIndex.of_days(pool.days[0], pool.days[0]), load_watchlist(user))
    report("  ordering a digest", [partial(order_by_taste, user, groups, pool)] * each)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=20, help="requests of each kind")
    each = parser.parse_args().each
    ids = list(Paper.objects.visible().order_by("pk").values_list("pk", flat=True))
    if len(ids) < max(each, *LIBRARIES):
        sys.exit("Import some papers first.")
    chance, client = random.Random(1), Client(headers={"Host": "localhost"})
    papers = list(Paper.objects.filter(pk__in=chance.sample(ids, each)))
    print(f"{len(ids):,} papers on {connection.display_name}")
    print(f"{'ms':<40}{'CPU':>8}{'95%':>8}{'clock':>8}{'95%':>8}")

    report("Loading the pool, once a listing", [current_pool])
    pages = [partial(get, client, paper.get_absolute_url()) for paper in papers]
    routes = [partial(get, client, f"/api/v1/papers/{p.arxiv_id}/similar") for p in papers]
    pages[0](), routes[0]()
    report("Ranking similar papers", [partial(rank_similar, paper) for paper in papers])
    report("  the API's route", routes)
    report("  a paper's whole page", pages)
    for size in LIBRARIES:
        time_reader(client, chance.sample(ids, size), each)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    batches = (Paper.objects.filter(pk__in=ids[at : at + 200]) for at in range(0, 200 * each, 200))
    report("Storing 200 vectors", (partial(store_vectors, list(batch)) for batch in batches))


if __name__ == "__main__":
    with transaction.atomic():
        main()
        transaction.set_rollback(True)
