"""Time trends on a site's own papers: each phrase's first request, and a repeated one.

    python -m benchmarks.trends [--category cs]

Nothing is written. CPU time is this process's alone, so it leaves out a PostgreSQL server's.
"""

import argparse
import statistics
import time

from django.db import connection
from django.test import Client

from papers.models import Paper

PHRASES = """kv cache, flash attention, speculative decoding, mixture of experts, world model, muon,
    gaussian splatting, federated learning, agent skills, differential privacy, knowledge graph,
    chain of thought, flow matching, reward hacking, serverless, test-time scaling"""
COMMON = ["reinforcement learning", "language model", "model"]


def time_request(path: str, phrase: str, category: str) -> tuple[float, float]:
    """Return the milliseconds that a request took: on the clock, and of CPU."""
    wall, cpu = time.perf_counter(), time.process_time()
    response = Client(HTTP_HOST="localhost").get(path, {"q": phrase, "category": category})
    assert response.status_code == 200
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def report(label: str, times: list[tuple[float, float]]) -> None:
    wall, cpu = zip(*times, strict=True)
    figures = (f"{statistics.median(each):7.0f} ms (most {max(each):5.0f})" for each in (wall, cpu))
    print(f"{label:<42}{', CPU'.join(figures)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--category", default="cs")
    category = parser.parse_args().category
    print(f"{connection.display_name}, {Paper.objects.count():,} papers")
    time_request("/trends/", "quantization", "econ")  # Loads the code and the templates.
    report("The field's first request", [time_request("/api/v1/trends", "ricci", category)])
    phrases = [phrase.strip() for phrase in PHRASES.split(",")]
    for label, path, asked in [
        ("API, first", "/api/v1/trends", phrases[::2]),
        ("Page, first", "/trends/", phrases[1::2]),
        ("Page, again", "/trends/", phrases[1::2]),
        ("PNG, first", "/trends/chart.png", phrases[:2]),
        *((f"Page for “{phrase}”, first", "/trends/", [phrase]) for phrase in COMMON),
        ("Those three, again", "/trends/", COMMON),
    ]:
        report(label, [time_request(path, phrase, category) for phrase in asked])


if __name__ == "__main__":
    main()
