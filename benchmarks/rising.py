"""Measure the search for rising words on a site's own papers. Nothing is written.

    python -m benchmarks.rising [--shuffles N]

It times the two steps, and then tests the control of false discoveries: with the papers dealt to
listings at random nothing has risen, so every finding is false.
"""

import argparse
import time
import tracemalloc
from collections.abc import Iterator
from random import Random

import numpy as np

from papers.models import Paper, PhraseCount
from papers.models.rising import MAX_DOUBT
from papers.rising import sweep
from papers.rising.detection import Comparison, Rise
from papers.rising.tallies import Tally
from papers.rising.usage import measure_usage


def deal(tallies: list[Tally], random: Random) -> Iterator[Tally]:
    """The same papers in listings of the same sizes, at random."""
    papers = []
    for tally in tallies:
        cuts = tally.sizes.cumsum()[:-1]
        phrases = np.split(tally.hashes, cuts), np.split(tally.bits, cuts)
        papers += zip(tally.ids, tally.categories, tally.sizes, *phrases, strict=True)
    random.shuffle(papers)
    for tally in tallies:
        *columns, hashes, bits = zip(*(papers.pop() for _ in tally.ids), strict=True)
        yield Tally(*map(np.array, columns), np.concatenate(hashes), np.concatenate(bits))


def find_rises(tallies: list[Tally]) -> list[Rise]:
    return Comparison(measure_usage(tallies)).find_rises(100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shuffles", type=int, default=10)
    shuffles = parser.parse_args().shuffles
    counts = list(PhraseCount.objects.order_by("listing"))
    if not counts:
        raise SystemExit("Run `peerrevenue find_rising_words` first.")
    tallies = [Tally.unpack(bytes(count.packed)) for count in counts]
    megabytes = sum(len(count.packed) for count in counts) / 1e6
    papers = sum(len(tally.ids) for tally in tallies)
    print(f"{len(tallies)} listings, {papers:,} papers, {megabytes:.0f} MB of tallies")

    started = time.process_time()
    latest = Tally.take(sweep.read_papers(Paper.objects.new_on(counts[-1].pk)))
    print(f"Reading {len(latest.ids):,} papers: {time.process_time() - started:.2f} s of CPU")
    started = time.process_time()
    find_rises(tallies)
    print(f"Comparing all of arXiv: {time.process_time() - started:.2f} s of CPU")
    tracemalloc.start()
    find_rises(tallies)
    print(f"Comparing: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB beyond the tallies")
    tracemalloc.stop()

    runs = (find_rises(list(deal(tallies, Random(seed)))) for seed in range(shuffles))
    false = [sum(rise.doubt <= MAX_DOUBT for rise in rises) for rises in runs]
    print(f"False findings in each shuffle: {false}")


if __name__ == "__main__":
    main()
