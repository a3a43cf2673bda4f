"""Time the pages of two commits side by side, over HTTP, with their requests taking turns.

    python -m benchmarks.compare OLD OLD_SITE NEW NEW_SITE [--loads 60] [--only TEXT]

A site is a data folder or a PostgreSQL address, with papers in it. It is migrated and gains an
invented reader who trades, so name copies. To compare two sizes of site, name one commit twice.

Times run from the request to the last compressed byte. "CPU" is the web server's processor time,
which a busy machine disturbs less, and which leaves out PostgreSQL's.
"""

import argparse
import random
import re
import secrets
import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple
from urllib.parse import urlencode

import httpx

from benchmarks.commits import Checkout, add_sides, check_out_sides, read_cpu_seconds

WATCHES = [
    ("category", "cs.DC"),
    ("category", "cs.LG"),
    ("word", "agent"),
    ("author", "Wei Wang"),
    ("search", '"speculative decoding"'),
]
SAVED_PAPERS = 20
WARM_UP = 8  # Loads that are not counted: one for each of the server's threads.


class Page(NamedTuple):
    name: str
    paths: Sequence[str]  # One for each load, going round.
    signed_in: bool = True
    after_trade: bool = False
    part: str = ""  # The id of an element that htmx asks for. A commit without it sends the page.


class Timing(NamedTuple):
    clock: float
    cpu: float


class Site:
    """A running commit, with a visitor and a signed-in reader."""

    def __init__(self, checkout: Checkout, address: str, pid: int) -> None:
        self.pid = pid
        self.visitor, self.reader, self.api = (
            httpx.Client(base_url=base, timeout=120, trust_env=False)
            for base in (address, address, f"{address}/api/v1")
        )
        email, password = f"{secrets.token_hex(6)}@example.invalid", secrets.token_hex(12)
        checkout.manage("create_user", email, "--password", password)
        self.api.headers["Authorization"] = (
            f"Bearer {checkout.manage('create_token', email).strip()}"
        )
        self.reader.get("/accounts/login/")
        self._submit("/accounts/login/", login=email, password=password)
        for kind, value in WATCHES:
            self.api.post("watches", json={"kind": kind, "value": value}).raise_for_status()
        for paper in self.list_papers("cs.DC")[-SAVED_PAPERS:]:
            self._submit("/library/save/", save=paper["id"])

    def list_papers(self, category: str) -> list[dict[str, Any]]:
        reply = self.api.get("papers", params={"category": category, "limit": 500})
        return reply.raise_for_status().json()["items"]

    def load(self, page: Page, number: int) -> Timing | None:
        """Time one load in milliseconds. Return None if this commit has no such page."""
        if page.after_trade:
            order = {"word": "agent", "side": "buy", "credits": "1"}
            key = {"Idempotency-Key": secrets.token_hex(8)}
            self.api.post("orders", json=order, headers=key).raise_for_status()
        client = self.reader if page.signed_in else self.visitor
        path = page.paths[number % len(page.paths)]
        cpu, started = read_cpu_seconds(self.pid), time.perf_counter()
        with client.stream("GET", path, headers={"HX-Target": page.part}) as reply:
            b"".join(reply.iter_raw())
            seconds = time.perf_counter() - started
        time.sleep(0.002)  # Linux adds up a thread's time once it has gone back to sleep.
        if reply.status_code == httpx.codes.NOT_FOUND:
            return None
        reply.raise_for_status()
        return Timing(1000 * seconds, 1000 * (read_cpu_seconds(self.pid) - cpu))

    def _submit(self, path: str, **fields: str) -> None:
        token = {"csrfmiddlewaretoken": self.reader.cookies["csrftoken"]}
        if not self.reader.post(path, data=fields | token).is_redirect:
            raise SystemExit(f"The form at {path} was refused.")


def choose_pages(site: Site) -> list[Page]:
    """List the pages. Those made from a paper differ at each load, so no cache has seen them."""
    papers = random.Random(1).sample(found := site.list_papers("cs"), len(found))
    ids = [paper["id"] for paper in papers]
    words = [max(re.findall(r"\w+", paper["title"]), key=len) for paper in papers]
    # As a memory is: a few of the abstract's words, and one that is not the paper's own.
    memories = [
        " ".join([*re.findall(r"[a-z]{5,}", paper["abstract"])[:15:3], stray])
        for paper, stray in zip(papers, reversed(words), strict=True)
    ]

    def ask(path: str, name: str, values: list[str]) -> list[str]:
        return [f"{path}?{urlencode({name: value})}" for value in values]

    return [
        Page("/robots.txt", ["/robots.txt"], signed_in=False),
        Page("A visitor's listing", ["/papers/cs.DC/"], signed_in=False),
        *(Page(f"The {c} listing", [f"/papers/{c}/"]) for c in ("math.AG", "cs.DC", "cs")),
        Page("The market", ["/market/"]),
        Page("The market after a trade", ["/market/"], after_trade=True),
        Page("The front page", ["/"]),
        Page("A paper", [f"/abs/{each}/" for each in ids]),
        Page("A paper's similar papers", [f"/abs/{each}/" for each in ids], part="similar"),
        Page("A paper, again", [f"/abs/{each}/" for each in ids]),
        Page("A search for a word", ask("/search/", "q", words)),
        Page("A search for a word, again", ask("/search/", "q", words)),
        Page("A search in one's own words", ask("/search/", "q", memories)),
        Page("Related work", ask("/related/", "papers", ids[::-1])),
        Page("A trend", ask("/trends/", "q", words)),
        Page("A word's page", ["/words/agent/"]),
        Page("The library", ["/library/"]),
        Page("The portfolio", ["/portfolio/"]),
    ]


def sum_up(timings: list[Timing]) -> list[float]:
    """Return the median and the 95th percentile on the clock, and the median of CPU."""
    clock, cpu = zip(*timings, strict=True)
    slow = statistics.quantiles(clock, n=20, method="inclusive")[-1]
    return [statistics.median(clock), slow, statistics.median(cpu)]


def print_row(name: str, old: list[Timing], new: list[Timing]) -> None:
    columns = [sum_up(timings) if timings else [] for timings in (old, new)]
    columns.append([after / before for before, after in zip(*columns, strict=False)])
    cells = ("".join(f"{figure:8.2f}" for figure in column).ljust(26) for column in columns)
    print(f"{name:<30}{''.join(cells)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_sides(parser)
    parser.add_argument("--loads", type=int, default=60, help="of each page, on each side")
    parser.add_argument("--only", default="", help="time only the pages whose name holds this")
    parser.add_argument("--ports", type=int, nargs=2, default=[0, 0], help="default: free ones")
    options = parser.parse_args()
    with check_out_sides(options) as checkouts, ExitStack() as servers:
        old, new = (
            Site(checkout, *servers.enter_context(checkout.serve(port)))
            for checkout, port in zip(checkouts, options.ports, strict=True)
        )
        pages = [page for page in choose_pages(old) if options.only in page.name]
        timings = defaultdict(list)
        for number in range(-WARM_UP, options.loads):
            for page in pages:
                for site in (old, new) if number % 2 else (new, old):
                    if (timing := site.load(page, number)) and number >= 0:
                        timings[page.name, site].append(timing)
    print(f"{'':<30}{options.old:>24}  {options.new:>24}  {'new / old':>24}")
    print(f"{'ms':<30}" + f"{'median':>8}{'95%':>8}{'CPU':>8}  " * 3)
    for page in pages:
        print_row(page.name, timings[page.name, old], timings[page.name, new])


if __name__ == "__main__":
    main()
