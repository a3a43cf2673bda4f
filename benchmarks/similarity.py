"""Time similar papers, uncached, on the papers that the site holds.

    peerrevenue import_papers PAPERS.jsonl.gz
    python -m benchmarks.similarity [--each 20]

What it writes is in a transaction that is rolled back. CPU time includes PostgreSQL's if it is
on this Linux machine.
"""

import argparse
import random
import resource
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial

from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client

from benchmarks.search import cpu_seconds
from papers.models import Paper
from papers.similarity.neighbours import rank_similar
from papers.similarity.pool import current_pool
from papers.similarity.storage import store_vectors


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


def ask_related(client: Client, body: Mapping[str, object]) -> None:
    response = client.post("/api/v1/related", body, content_type="application/json")
    if response.status_code != 200:
        sys.exit(f"Related work was answered with {response.status_code}.")


def list_neighbours(paper: Paper) -> list[str]:
    return [each.arxiv_id for each in Paper.objects.filter(pk__in=rank_similar(paper, 20))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=20, help="requests of each kind")
    each = parser.parse_args().each
    ids = list(Paper.objects.visible().order_by("pk").values_list("pk", flat=True))
    if len(ids) < each:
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
    texts = [{"text": paper.abstract_text} for paper in papers]
    tags = [{"papers": list_neighbours(paper)} for paper in papers]
    for label, bodies in [("Related work for an abstract", texts), ("  for 20 papers", tags)]:
        report(label, [partial(ask_related, client, body) for body in bodies])
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")
    batches = (Paper.objects.filter(pk__in=ids[at : at + 200]) for at in range(0, 200 * each, 200))
    report("Storing 200 vectors", (partial(store_vectors, list(batch)) for batch in batches))


if __name__ == "__main__":
    with transaction.atomic():
        main()
        transaction.set_rollback(True)
