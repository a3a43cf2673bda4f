"""Compare a few thousand vectors in memory, by TF-IDF and cosine similarity."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from papers.search.features import (
    DETAIL_BITS,
    FEATURES,
    MAX_COUNT,
    Integers,
    Kind,
    Positions,
    unpack,
)

Floats = NDArray[np.float32]

KIND_WEIGHTS = {Kind.WORD: 1, Kind.PAIR: 0.5, Kind.CATEGORY: 2}
# The products that one comparison may take. A vector with all its features takes about 20,000.
BUDGET = 1_000_000

# By an entry's last bits, which are its kind and its count.
_EMPHASIS = np.outer(
    [KIND_WEIGHTS[kind] for kind in Kind], 1 + np.log(np.arange(MAX_COUNT + 1).clip(1))
).ravel()


class Weighted(NamedTuple):
    """Vectors of unit length, as the entries of a sparse matrix, row by row."""

    rows: Positions
    features: Positions
    weights: Floats


class Index:
    """An inverted index from each feature to the vectors that have it."""

    def __init__(self, vectors: Sequence[bytes]) -> None:
        self.vectors = vectors
        self.size = len(vectors)
        rows, entries = unpack(vectors)
        features = entries >> DETAIL_BITS
        self._starts = np.zeros(FEATURES + 1, np.int32)
        np.cumsum(np.bincount(features, minlength=FEATURES), out=self._starts[1:])
        # Sorting numbers is several times quicker than finding the order that would sort them.
        order = np.sort(features.astype(np.int64) << 32 | np.arange(len(features))).astype(np.int32)
        self._rows = rows[order]
        self._weights = self._weigh(rows, entries).weights[order]

    def rarity(self, features: Positions) -> Floats:
        """Return the inverse document frequency. It stays above 0, so that a tiny site works."""
        counts = self._count(features).astype(np.float32)
        rarities: Floats = np.log((self.size + 2) / (counts + 1)).clip(0.1)
        return rarities

    def compare(self, vectors: Sequence[bytes]) -> Floats:
        """Return cosines, with a row for each vector given and a column for each indexed one.

        Where many vectors share the budget, each does without its commonest features.
        """
        rows, features, weights = self._weigh(*unpack(vectors))
        counts = self._count(features)
        by_cost = np.lexsort((counts / weights, rows))
        starts, counts, weights = self._starts[features][by_cost], counts[by_cost], weights[by_cost]
        cosines = np.zeros((len(vectors), self.size), np.float32)
        bounds = np.searchsorted(rows, np.arange(len(vectors) + 1)).tolist()
        for row, (first, last) in enumerate(pairwise(bounds)):
            affordable = counts[first:last].cumsum().searchsorted(BUDGET // len(vectors), "right")
            kept = slice(first, first + affordable)
            at = _spread(starts[kept], counts[kept])
            products = self._weights[at] * weights[kept].repeat(counts[kept])
            cosines[row] = np.bincount(self._rows[at], products, self.size)
        return cosines

    def compare_with(self, vectors: Sequence[bytes], others: Sequence[bytes]) -> Floats:
        """Return the cosine of some vectors' mean with each of some others, indexed or not."""
        own, many = self._weigh(*unpack(vectors)), self._weigh(*unpack(others))
        dense = np.zeros(FEATURES, np.float32)
        np.add.at(dense, own.features, own.weights)
        length = np.sqrt(dense[own.features] @ own.weights) or 1
        products = dense[many.features] * many.weights / length
        return np.bincount(many.rows, products, len(others)).astype(np.float32)

    def _count(self, features: Positions) -> Positions:
        return self._starts[features + 1] - self._starts[features]

    def _weigh(self, rows: Positions, entries: Positions) -> Weighted:
        features = entries >> DETAIL_BITS
        weights = _EMPHASIS[entries & (1 << DETAIL_BITS) - 1] * self.rarity(features)
        lengths = np.sqrt(np.bincount(rows, weights * weights))
        return Weighted(rows, features, (weights / lengths[rows]).astype(np.float32))


def _spread(starts: Positions, counts: Positions) -> Integers:
    """List every position in some ranges: starts 3 and 7 with counts 2 and 1 give 3, 4, 7."""
    offsets = (starts - (counts.cumsum() - counts)).repeat(counts)
    positions: Integers = offsets + np.arange(len(offsets))
    return positions
