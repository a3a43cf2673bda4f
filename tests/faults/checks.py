"""Checks and summaries that the runs share."""

import re
import statistics
from collections import Counter

from tests.faults.load import count_failures
from tests.services.servers import wait_until


def check_books(site, load):
    def has_queue():
        path = "/api/v1/orders?status=queued"
        return any(site.get(path, token).json()["items"] for token in load.acknowledged)

    wait_until(lambda: not has_queue(), "the queued orders")
    outcomes = Counter(order["status"] for order in load.orders)
    print(f"Acknowledged: {', '.join(f'{n:,} {status}' for status, n in outcomes.items())}.")
    if not load.filled:
        yield "No order was filled."
    yield from load.find_differences()
    print(site.run("audit").splitlines()[-1])


def check_digests(site, expected):
    sent = Counter(
        (mail["To"], arxiv_id)
        for mail in site.mail.messages
        for arxiv_id in set(re.findall(r"\d{4}\.\d{5}", mail.get_body("plain").get_content()))
    )
    print(f"Digests: {len(site.mail.messages)} of {expected}, with {len(sent):,} entries.")
    if not sent:
        yield "No digest named a paper."
    yield from (f"{to} was sent {paper} {n} times." for (to, paper), n in sent.items() if n > 1)


def sum_up(results):
    seconds = [seconds for _, seconds in results]
    failures = count_failures(results)
    causes = "".join(f", {n} with {status or 'no answer'}" for status, n in failures.items())
    return (
        f"{len(results):,}, of which {failures.total()} failed{causes}; "
        f"median {statistics.median(seconds) * 1000:.0f} ms, slowest {max(seconds):.1f} s."
    )
