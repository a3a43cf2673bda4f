"""Compare a field's latest listings with all those before them. Needs no database."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from papers.rising.usage import MIN_PAPERS, Usage

RECENT_LISTINGS = 20  # Or half of them, on a young site.
# A slow change shows best if its own months are not counted as its past.
SPANS = (RECENT_LISTINGS, 60, 120)
MIN_LISTINGS = 10
MIN_LISTINGS_USED = 3  # One group's batch of papers is not a trend.
MIN_RATIO = 1.5

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Rise:
    """A phrase's rise or, if it has fewer papers than were expected, its fall."""

    phrase: int  # Its hash.
    listings: int
    papers: int  # In those latest listings.
    expected: float
    doubt: float  # Of the changes at least this strong, the share that chance would account for.
    paper_ids: list[int]  # From when it was commoner. Newest first, but titles before the rest.
    rates: list[float]  # Papers in a thousand, by listing.

    @property
    def excess(self) -> float:
        """Return how many of `paper_ids` the change accounts for."""
        low, high = sorted([self.papers, self.expected])
        return len(self.paper_ids) * (1 - low / high)


class Comparison:
    """Every subject's use in some categories, or in all: lately, and as its past predicts."""

    def __init__(self, usage: Usage, categories: Collection[str] = ()) -> None:
        self._usage, self._in_field = usage, usage.find_papers_in(categories)
        listings = int(usage.listing[-1]) + 1
        self._sizes = np.bincount(usage.listing[self._in_field], minlength=listings)
        self._entries = np.flatnonzero(self._in_field[usage.paper])
        self._paper, self._phrase = usage.paper[self._entries], usage.phrase[self._entries]
        self._spans = sorted({min(span, listings // 2) for span in SPANS})
        self._is_recent = usage.listing >= listings - self._spans[0]

        total = self._count(np.ones(len(self._paper)))
        seen, steady = np.stack([self._measure(listings - span) for span in self._spans], axis=1)
        # The log-likelihood ratio of a rate that changed so long ago to a steady one.
        scores = _surprise(seen, steady) + _surprise(total - seen, total - steady)
        earlier_levels = (total - seen) / np.maximum(total - steady, 1e-3)
        self._scores = scores.max(axis=0)
        self._seen = seen[0]
        self._expected = np.choose(scores.argmax(axis=0), earlier_levels) * steady[0]
        self._tested = np.count_nonzero(total >= MIN_PAPERS)

    def find_rises(self, limit: int, max_doubt: float = 1) -> list[Rise]:
        risen = self._seen >= np.maximum(MIN_PAPERS, MIN_RATIO * self._expected)
        return list(self._rank(risen, limit, max_doubt))

    def find_falls(self, limit: int, max_doubt: float = 1) -> list[Rise]:
        fallen = self._expected >= np.maximum(MIN_PAPERS, MIN_RATIO * self._seen)
        return list(self._rank(fallen, limit, max_doubt))

    def _measure(self, first: int) -> Floats:
        """Count each phrase from a listing on, and what a steady rate would have given."""
        kind, is_late = self._usage.kind, self._usage.listing >= first
        # A paper's chance of being late is that of its kind, so a field that grows lifts no word.
        late = np.bincount(kind, self._in_field & is_late)
        chance = late / np.maximum(np.bincount(kind, self._in_field), 1)
        return np.stack([self._count(each[self._paper]) for each in (is_late, chance[kind])])

    def _count(self, weights: NDArray[np.bool_] | Floats) -> Floats:
        return np.bincount(self._phrase, weights, len(self._usage.phrases)).astype(np.float64)

    def _rank(self, changed: NDArray[np.bool_], limit: int, max_doubt: float) -> Iterator[Rise]:
        """Yield the surest changes first, with Benjamini and Hochberg's false discovery rates."""
        columns = sorted(np.flatnonzero(changed), key=lambda column: -self._scores[column])
        chances = [math.erfc(math.sqrt(max(self._scores[column], 0))) for column in columns]
        rates = [min(chance * self._tested / rank, 1) for rank, chance in enumerate(chances, 1)]
        doubts = np.minimum.accumulate(rates[::-1])[::-1]
        for column, doubt in zip(columns[:limit], doubts, strict=False):
            if doubt <= max_doubt and (rise := self._describe(int(column), float(doubt))):
                yield rise

    def _describe(self, column: int, doubt: float) -> Rise | None:
        usage, seen, expected = self._usage, self._seen[column], self._expected[column]
        entries = self._entries[self._phrase == column][::-1]
        papers = usage.paper[entries[np.argsort(~usage.in_title[entries], kind="stable")]]
        telling = papers[self._is_recent[papers] == (seen > expected)]
        if len(np.unique(usage.listing[telling])) < MIN_LISTINGS_USED:
            return None
        uses = np.bincount(usage.listing[papers], minlength=len(self._sizes))
        rates = (1000 * uses / np.maximum(self._sizes, 1)).round(2).tolist()
        phrase, ids = int(usage.phrases[column]), usage.ids[telling].tolist()
        return Rise(phrase, self._spans[0], int(seen), float(expected), doubt, ids, rates)


def _surprise(seen: Floats, steady: Floats) -> Floats:
    return np.multiply(seen, np.log(np.maximum(seen, 1e-3) / np.maximum(steady, 1e-3)))
