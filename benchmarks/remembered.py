"""Measure how well, and how quickly, the search page finds papers from a description of each.

    peerrevenue import_papers PAPERS.jsonl.gz
    python -m benchmarks.remembered QUERIES.jsonl [--misses]

Each line has a `query`, the `id` of the paper that it is after and, if you like, a `kind`. MRR is
the mean of one over that paper's place on the first page, or 0 if it is not there.
"""

import argparse
import json
import re
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from django.db import connection
from django.test import Client

from benchmarks.search import cpu_seconds
from papers.models import Paper

_CARD = re.compile(r'<article class="paper[^"]*"\s+id="([^"]+)"')


class Trial(NamedTuple):
    place: int  # From 1, or 0 if the paper is not on the page.
    found: int
    cpu: float
    clock: float


def try_query(client: Client, query: str, arxiv_id: str) -> Trial:
    cpu, clock = cpu_seconds(), time.perf_counter()
    response = client.get("/search/", {"q": query})
    cpu, clock = cpu_seconds() - cpu, time.perf_counter() - clock
    if response.status_code == 302:  # The query named a paper.
        ids = [response["Location"].removeprefix("/abs/").rstrip("/")]
    else:
        ids = _CARD.findall(response.text)
    place = ids.index(arxiv_id) + 1 if arxiv_id in ids else 0
    return Trial(place, len(ids), cpu * 1000, clock * 1000)


def report(label: str, trials: list[Trial]) -> None:
    places, found, *timings = zip(*trials, strict=True)
    first_ten = statistics.mean(0 < place <= 10 for place in places)
    mrr = statistics.mean(1 / place if place else 0 for place in places)
    times = "".join(
        f"{statistics.median(each):8.1f}{sorted(each)[int(len(each) * 0.95)]:8.1f}"
        for each in timings
    )
    print(f"{label:<12}{len(trials):8}{first_ten:10.1%}{mrr:8.3f}{found.count(0):8}{times}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--misses", action="store_true", help="list those not in the first ten")
    arguments = parser.parse_args()
    lines = arguments.queries.read_text(encoding="utf-8-sig").splitlines()
    cases = [json.loads(line) for line in lines if line.strip()]
    held = Paper.objects.only("arxiv_id").in_bulk([c["id"] for c in cases], field_name="arxiv_id")
    if missing := [case["id"] for case in cases if case["id"] not in held]:
        sys.exit(f"The site lacks {len(missing)} of the papers, such as {missing[0]}.")

    client = Client(headers={"Host": "localhost"})
    try_query(client, "load the templates", "")
    kinds = defaultdict(list)
    for case in cases:
        trial = try_query(client, case["query"], case["id"])
        kinds[case.get("kind", "no kind")].append(trial)
        if arguments.misses and not 0 < trial.place <= 10:
            print(f"Missed {case['id']}: {case['query']}")
    print(f"{Paper.objects.count():,} papers on {connection.display_name}")
    print(f"{'':12} queries first ten     MRR   empty  CPU ms     95%   clock     95%")
    for kind, trials in kinds.items():
        report(kind, trials)
    report("All", [trial for trials in kinds.values() for trial in trials])


if __name__ == "__main__":
    main()
