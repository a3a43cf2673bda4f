"""Measure the matcher, and how densely the shipped words highlight, in CPU time.

    python -m benchmarks.matching PAPERS.jsonl.gz

The file holds one JSON object a line, each with an "abstract".
"""

import argparse
import statistics
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from benchmarks.corpus import read_corpus
from papers.storing.initial_data import read_shipped_terms
from papers.text.matching import Matcher, Word, prose
from papers.typesetting import typeset


def report_speed(label: str, work: Callable[[str], object], texts: list[str]) -> None:
    seconds = []
    for _ in range(3):
        start = time.process_time()
        for text in texts:
            work(text)
        seconds.append(time.process_time() - start)
    print(f"{label}: {len(texts) / statistics.median(seconds):,.0f} abstracts/s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path)
    parser.add_argument("--every", type=int, default=4, help="take one paper in this many")
    options = parser.parse_args()
    papers = islice(read_corpus(options.papers), 0, None, options.every)
    pages = [typeset(paper["abstract"]).html for paper in papers]
    texts = [prose(page) for page in pages]

    words = [term.as_word() for term in read_shipped_terms()]
    matcher = Matcher(words)
    unseen = [Word(f"zq{n}", (f"zq{n}", f"quantum zq{n}")) for n in range(30_000)]
    report_speed(f"find, {len(words)} words", matcher.find, texts)
    report_speed(f"find, {len(unseen):,} more", Matcher(words + unseen).find, texts)
    report_speed("highlight", matcher.highlight, pages)

    counts = [matcher.highlight(page).count('class="word"') for page in pages]
    print(
        f"Highlights in {len(counts):,} abstracts: median {statistics.median(counts):.0f}, "
        f"95th percentile {statistics.quantiles(counts, n=20)[-1]:.0f}, "
        f"none in {counts.count(0) / len(counts):.1%}, "
        f"{100 * sum(counts) / sum(len(text.split()) for text in texts):.1f} per 100 words"
    )


if __name__ == "__main__":
    main()
