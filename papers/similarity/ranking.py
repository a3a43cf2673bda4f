"""Ranking an index's papers by those that one reader liked and disliked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from papers.similarity.features import Integers
from papers.similarity.index import Floats, Index

MAX_LIKED = 200
MAX_DISLIKED = 100

NEIGHBOURS = 5
FADE = 0.5  # What each liked paper counts for, beside the next closer one.
DISLIKE = 0.7
CLOSE_ENOUGH = 0.04  # To be called "like" a paper. Those of one field mostly fall short of it.
REPEAT = 0.25  # A liked paper's n-th match keeps 1 / n ** REPEAT of its score.


class Scores(NamedTuple):
    """One of each for every paper in the index."""

    totals: Floats
    sources: Integers  # Which liked paper it is closest to, or -1 if it is close to none.


def score_papers(index: Index, liked: Sequence[bytes], disliked: Sequence[bytes] = ()) -> Scores:
    """Each paper is judged by the few liked papers that are closest to it.

    An average of them all would favour the largest interest, and papers halfway between two.
    """
    totals, sources = np.zeros(index.size, np.float32), np.full(index.size, -1)
    if liked:
        cosines, columns = index.compare(liked), np.arange(index.size)
        cosines = np.ascontiguousarray(cosines.T)
        for place in range(min(NEIGHBOURS, len(liked))):
            closest = cosines.argmax(axis=1)
            cosine = cosines[columns, closest]
            if place == 0:
                sources = np.where(cosine >= CLOSE_ENOUGH, closest, -1)
            totals += FADE**place * cosine
            cosines[columns, closest] = 0
    if disliked:
        totals -= DISLIKE * index.compare(disliked).max(axis=0)
    return Scores(totals, sources)


def rank_papers(totals: Floats, sources: Integers, candidates: Integers) -> Integers:
    """The candidates, best first, such that the matches of one liked paper crowd out no other's."""
    order = candidates[np.lexsort((-totals[candidates], sources[candidates]))]
    totals, sources = totals[order], sources[order]
    nth = 1 + np.arange(len(order)) - np.searchsorted(sources, sources)
    is_repeat = (sources >= 0) & (totals > 0)
    return order[np.argsort(-np.where(is_repeat, totals / nth**REPEAT, totals), kind="stable")]
