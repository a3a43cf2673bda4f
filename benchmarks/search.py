"""Time the search page on the papers that the site holds. Each query is new, so no cache helps.

    peerrevenue import_papers PAPERS.jsonl.gz
    python -m benchmarks.search [--each 20]

Queries are drawn from the papers themselves. CPU time includes PostgreSQL's if it is on this
Linux machine.
"""

import argparse
import random
import statistics
import sys
import time
from pathlib import Path

from django.db import connection
from django.test import Client

from papers.models import Paper
from papers.search.documents import build_document

AWKWARD = [
    "the",
    "a",
    "model",
    "-model",
    '"of the"',
    '"the of"',
    '"model the we"',
    "con*",
    "con* pro* com* int*",
    "the -of",
    "cat:all-physics -cat:cs",
    "model OR data OR result OR show OR method OR study",
    "model data result show method",
    " OR ".join("abcdefghijklmnopqrstuvwxyz"),
    " ".join(f"word{n}" for n in range(300)),
    "量子 🦆",
]


def draw_queries(papers: list[Paper], each: int) -> dict[str, list[str]]:
    chance = random.Random(1)

    def words(text: str, count: int) -> str:
        long = [word for word in text.split() if word.isalpha() and len(word) > 3] or ["toy"]
        start = chance.randrange(max(len(long) - count, 0) + 1)
        return " ".join(long[start : start + count])

    kinds = {
        "one word": lambda p: words(p.title_text, 1),
        "two words": lambda p: words(p.title_text, 2),
        "three words": lambda p: words(p.abstract_text, 3),
        "phrase": lambda p: f'"{" ".join(p.title_text.split()[:2])}"',
        "whole title": lambda p: p.title_text,
        "author": lambda p: f'author:"{p.authors.partition(",")[0]}"',
        "operators": lambda p: f"{words(p.title_text, 1)} cat:{p.categories[0]} -survey",
        "unfinished": lambda p: words(p.title_text, 2)[:-2],
    }
    return {kind: list(map(make, chance.sample(papers, each))) for kind, make in kinds.items()}


def cpu_seconds() -> float:
    seconds = time.process_time()
    if connection.vendor == "postgresql":
        connection.ensure_connection()
        server = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
        seconds += int(server.read_text().split()[0]) / 1e9 if server.exists() else 0
    return seconds


def measure(client: Client, query: str) -> tuple[float, float]:
    """Milliseconds of CPU and on the clock."""
    cpu, wall = cpu_seconds(), time.perf_counter()
    response = client.get("/search/", {"q": query})
    if response.status_code != 200:
        sys.exit(f"{query!r} was answered with {response.status_code}.")
    return (cpu_seconds() - cpu) * 1000, (time.perf_counter() - wall) * 1000


def report(label: str, timings: list[tuple[float, float]]) -> None:
    figures = [
        f"{statistics.median(times):8.1f}{sorted(times)[int(len(times) * 0.95)]:8.1f}"
        for times in zip(*timings, strict=True)
    ]
    print(f"{label[:28]:<30}{''.join(figures)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=20, help="queries of each kind")
    each = parser.parse_args().each
    papers = list(Paper.objects.order_by("pk")[:2000])
    if len(papers) < each:
        sys.exit("Import some papers first.")
    print(f"{Paper.objects.count():,} papers on {connection.display_name}")
    start = time.process_time()
    for paper in papers:
        build_document(paper)
    print(f"Tokenising: {(time.process_time() - start) * 1000 / len(papers):.2f} ms a paper")

    client = Client(headers={"Host": "localhost"})
    measure(client, "load the templates")
    print(f"{'ms':<30}{'CPU':>8}{'95%':>8}{'clock':>8}{'95%':>8}")
    everything = []
    for kind, queries in draw_queries(papers, each).items():
        timings = [measure(client, query) for query in queries]
        report(kind, timings)
        everything += timings
    report("All of those", everything)
    for query in AWKWARD:
        report(query, [measure(client, query)])


if __name__ == "__main__":
    main()
