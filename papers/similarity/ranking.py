"""Rank an index's papers by those that one reader liked and disliked."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from papers.search.features import Integers
from papers.similarity.index import Floats, Index

MAX_LIKED = 200
MAX_DISLIKED = 100

NEIGHBOURS = 5
FADE = 0.5  # What each liked paper counts for, beside the next closer one.
DISLIKE = 0.7
CLOSE_ENOUGH = 0.04  # To be called "like" a paper. Those of one field mostly fall short of it.
SAME_INTEREST = 0.3  # The correlation of two liked papers' cosines with the index's papers.
REPEAT = 0.25  # An interest's n-th match keeps 1 / n ** REPEAT of its score.


class Scores(NamedTuple):
    """Arrays with one entry for each paper in the index."""

    totals: Floats
    sources: Integers  # Which liked paper it is closest to, or -1 if it is close to none.
    interests: Integers  # Which interest that liked paper belongs to, or -1.


def score_papers(index: Index, liked: Sequence[bytes], disliked: Sequence[bytes] = ()) -> Scores:
    """Score each paper by the few liked papers that are closest to it.

    An average of them all would favour the largest interest, and papers halfway between two.
    """
    totals = np.zeros(index.size, np.float32)
    sources = interests = np.full(index.size, -1)
    if liked:
        cosines, papers = np.ascontiguousarray(index.compare(liked).T), np.arange(index.size)
        sources = np.where(cosines.max(axis=1) >= CLOSE_ENOUGH, cosines.argmax(axis=1), -1)
        interests = np.where(sources >= 0, _find_interests(cosines)[sources], -1)
        for place in range(min(NEIGHBOURS, len(liked))):
            closest = cosines.argmax(axis=1)
            totals += FADE**place * cosines[papers, closest]
            cosines[papers, closest] = 0
    if disliked:
        totals -= DISLIKE * index.compare(disliked).max(axis=0)
    return Scores(totals, sources, interests)


def rank_papers(scores: Scores, candidates: Integers) -> Integers:
    """Order the candidates, best first, so that no one interest crowds out the others."""
    order = candidates[np.lexsort((-scores.totals[candidates], scores.interests[candidates]))]
    totals, interests = scores.totals[order], scores.interests[order]
    nth = 1 + np.arange(len(order)) - np.searchsorted(interests, interests)
    is_repeat = (interests >= 0) & (totals > 0)
    return order[np.argsort(-np.where(is_repeat, totals / nth**REPEAT, totals), kind="stable")]


def _find_interests(cosines: Floats) -> Integers:
    """Group liked papers that are close to the same papers. The first of a group names it."""
    profiles = cosines.clip(max=2 * CLOSE_ENOUGH)  # Or a paper's match with itself would rule.
    profiles -= profiles.mean(axis=0)
    products = profiles.T @ profiles
    lengths = np.sqrt(products.diagonal())
    is_related = products >= SAME_INTEREST * np.outer(lengths, lengths)
    interests: Integers = is_related.argmax(axis=1)
    for paper, first in enumerate(interests):
        interests[paper] = interests[first]
    return interests
