"""Backtest trading strategies on every phrase that a reader could open, with and without the floor.

    python -m benchmarks.backtest PAPERS.jsonl.gz [MORE.jsonl.gz] [--archive cs] [--shipped]

Each paper needs "announced" and "categories". Every 21 listings, each strategy spreads a new
account over its 20 best phrases, and sells 21 listings later. It trades alone, through the
market's own arithmetic. A fair market pays little for looking back, and well for foresight.
"""

import argparse
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from django.conf import settings

from benchmarks.corpus import read_corpus
from markets.pricing.arithmetic import (
    GRANT,
    MIN_TRADED_INDEX,
    Count,
    Curve,
    pooled_rate,
    pull,
    replay,
)
from markets.pricing.holdings import Holding, trade
from papers.search.tokens import tokenise
from papers.storing.initial_data import read_shipped_terms
from papers.text.matching import Matcher

MONTH = 21
WARM_UP = 3 * MONTH
PICKS = 20
# A phrase opens once this many papers of this many listings use it, and this share in the title.
MIN_PAPERS, WINDOW, MIN_IN_TITLE = 10, 20, 0.15
FILLER = set(tokenise("a an and are as at by for from in is of on the through to toward via with"))

Listing = list[tuple[str, str]]  # Each paper's title and abstract.
Phrase = tuple[int, list[Count]]  # How many listings came before it opened, and its counts.


@dataclass(frozen=True)
class Candidate:
    """An open phrase, on the day of a bet."""

    past: Sequence[Count]
    indexes: Sequence[Decimal]
    future: Sequence[Count]

    def lead(self, counts: Sequence[Count]) -> Decimal:
        """Return the rate in some listings, as a multiple of the index."""
        return pooled_rate(counts) / self.indexes[-1]


STRATEGIES: dict[str, Callable[[Candidate], Decimal]] = {
    "Buy what rose last month": lambda c: c.indexes[-1] / c.indexes[-MONTH],
    "Buy what fell last month": lambda c: c.indexes[-MONTH] / c.indexes[-1],
    "Buy where last week is above the index": lambda c: c.lead(c.past[-5:]),
    "Buy where last month is above the index": lambda c: c.lead(c.past[-MONTH:]),
    "Buy where the whole past is above the index": lambda c: c.lead(c.past),
    "Buy the cheapest": lambda c: -c.indexes[-1],
    "Know next month's papers": lambda c: c.lead(c.future),
}


def read_listings(paths: Sequence[Path], archive: str) -> list[Listing]:
    days = defaultdict(list)
    for path in paths:
        for paper in read_corpus(path):
            if any(code.startswith(archive) for code in paper["categories"]):
                days[paper["announced"]].append((paper["title"], paper["abstract"]))
    return [days[day] for day in sorted(days)]


def phrases_in(text: str) -> set[tuple[str, ...]]:
    words = tokenise(text)
    return {*zip(words), *zip(words, words[1:]), *zip(words, words[1:], words[2:])}  # noqa: B905, RUF007


def count_phrases(listings: Sequence[Listing]) -> Iterator[Phrase]:
    """Yield, for each phrase that ever qualifies, the listing when it first does and its counts."""
    titled = [Counter(p for title, _ in papers for p in phrases_in(title)) for papers in listings]
    totals: Counter[tuple[str, ...]] = Counter()
    for counts in titled:
        totals.update(counts)
    phrases = {p for p, n in totals.items() if n > 1 and not {p[0], p[-1]} & FILLER}
    used = [
        Counter(p for title, text in papers for p in phrases_in(f"{title} {text}") & phrases)
        for papers in listings
    ]
    common: Counter[tuple[str, ...]] = Counter()
    for counts in used:
        common.update(counts)
    for phrase in sorted(p for p in phrases if common[p] >= MIN_PAPERS):
        mentions, titles = [day[phrase] for day in used], [day[phrase] for day in titled]
        for end in range(WINDOW, len(listings)):
            papers = sum(mentions[end - WINDOW : end])
            if papers >= MIN_PAPERS and sum(titles[end - WINDOW : end]) >= MIN_IN_TITLE * papers:
                yield end, list(map(Count, map(len, listings), mentions))
                break


def count_shipped_words(listings: Sequence[Listing]) -> Iterator[Phrase]:
    """Yield the same for each word that comes with the site, which opens once a paper uses it."""
    terms = read_shipped_terms()
    matcher = Matcher(term.as_word() for term in terms)
    used = [Counter(w for paper in day for w in matcher.find("\n".join(paper))) for day in listings]
    for term in terms:
        mentions = [day[term.slug] for day in used]
        if first := next((n for n, uses in enumerate(mentions, 1) if uses), None):
            yield max(first, WINDOW), list(map(Count, map(len, listings), mentions))


def hold_for_a_month(candidate: Candidate, opening: Decimal, *, floored: bool) -> Decimal:
    """Return the profit from buying a phrase, and selling it after the month's listings."""
    index = candidate.indexes[-1]
    curve = Curve(index, index, settings.MARKET_DEPTH / opening)
    shares = min(curve.shares_for_paying(GRANT / PICKS), curve.shares_to_reach(curve.ceiling))
    deal = trade(curve, Holding(), shares)
    price = deal.price
    for count in candidate.future:
        index, price = pull(index, price, count, floored=floored)
    return deal.holding.worth(replace(curve, price=price)) + deal.cash


def backtest(phrases: Sequence[Phrase], least: Decimal, *, floored: bool) -> dict[str, list[float]]:
    """Return each strategy's return in each month, among the phrases priced `least` or more."""
    months: dict[int, list[tuple[Candidate, Decimal]]] = defaultdict(list)
    for opened, counts in phrases:
        # The opening sees only the listings before it.
        indexes = replay(counts[:opened], floored=floored)
        for count in counts[opened:]:
            indexes.append(pull(indexes[-1], indexes[-1], count, floored=floored)[0])
        for day in range(WARM_UP, len(counts) - MONTH + 1, MONTH):
            if day >= opened and indexes[day - 1] >= least:
                candidate = Candidate(counts[:day], indexes[:day], counts[day : day + MONTH])
                months[day].append((candidate, indexes[opened - 1]))
    returns = defaultdict(list)
    for candidates in months.values():
        for name, score in STRATEGIES.items():
            picks = sorted(candidates, key=lambda pair: -score(pair[0]))[:PICKS]
            profit = sum(hold_for_a_month(*pick, floored=floored) for pick in picks)
            returns[name].append(float(profit / GRANT))
    return returns


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("papers", type=Path, nargs="+")
    parser.add_argument("--archive", default="cs", help="keep the papers of this archive")
    parser.add_argument("--shipped", action="store_true", help="trade the shipped words instead")
    parser.add_argument("--least", type=Decimal, default=MIN_TRADED_INDEX, help="index to buy at")
    options = parser.parse_args()
    listings = read_listings(options.papers, options.archive)
    if len(listings) < WARM_UP + MONTH:
        raise SystemExit(f"It takes {WARM_UP + MONTH} listings, and there are {len(listings)}.")
    phrases = list((count_shipped_words if options.shipped else count_phrases)(listings))
    papers = sum(map(len, listings))
    print(f"{papers:,} papers, {len(listings)} listings, {len(phrases):,} phrases")
    before, after = (backtest(phrases, options.least, floored=floored) for floored in (False, True))
    print(f"{'Mean return a month':45}{'No floor':>10}{'Floor':>10}  Worst and best month")
    for name, months in after.items():
        means = f"{statistics.mean(before[name]):+10.1%}{statistics.mean(months):+10.1%}"
        print(f"{name:45}{means}  {min(months):+.0%} to {max(months):+.0%} of {len(months)}")


if __name__ == "__main__":
    main()
