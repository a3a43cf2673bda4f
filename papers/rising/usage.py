"""Count each phrase in each listing, beside the count that its categories would predict."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from papers.rising.phrases import AS_NOUN, IN_TITLE, REPEATED
from papers.rising.tallies import Tally

MIN_PAPERS = 6
MIN_PAPERS_TO_SURGE = 20

# What tells a subject from filler, as shares of the papers that use a phrase.
MIN_AS_NOUN = 0.4
MIN_AS_NOUN_TO_SURGE = 0.3
MIN_IN_TITLE = 0.15
MIN_REPEATED = 0.25

Floats = NDArray[np.float32]
Hashes = NDArray[np.uint32]


@dataclass(frozen=True)
class Usage:
    """Counts of phrases, in tables with a row for each listing and a column for each phrase."""

    hashes: Hashes
    is_topic: NDArray[np.bool_]  # Papers put it in their titles, and come back to it.
    seen: Floats
    steady: Floats  # The papers that would use it if its rate in each category never changed.


def measure_usage(tallies: Sequence[Tally]) -> Usage:
    """Count the phrases that are used as nouns, and often enough to judge."""
    hashes, papers = _find_common(tallies)
    as_noun, in_title, repeated = (
        _count_bits(tallies, hashes, (AS_NOUN, IN_TITLE, REPEATED)) / papers
    )
    is_topic = (as_noun >= MIN_AS_NOUN) & (in_title >= MIN_IN_TITLE) & (repeated >= MIN_REPEATED)
    kept = is_topic | ((as_noun >= MIN_AS_NOUN_TO_SURGE) & (papers >= MIN_PAPERS_TO_SURGE))
    hashes = hashes[kept]

    codes = np.unique(np.concatenate([tally.categories for tally in tallies]))
    mixes = np.zeros((len(tallies), len(codes)), np.float32)
    seen = np.zeros((len(tallies), len(hashes)), np.float32)
    by_category = np.zeros((len(codes), len(hashes)), np.float32)
    for row, tally in enumerate(tallies):
        categories = np.searchsorted(codes, tally.categories)
        entries, columns = _locate(tally, hashes)
        mixes[row] = np.bincount(categories, minlength=len(codes))
        seen[row] = np.bincount(columns, minlength=len(hashes))
        np.add.at(by_category, (categories[tally.owners[entries]], columns), np.float32(1))
    return Usage(hashes, is_topic[kept], seen, (mixes / mixes.sum(axis=0)) @ by_category)


def _find_common(tallies: Sequence[Tally]) -> tuple[Hashes, NDArray[np.intp]]:
    """Return the phrases that enough papers use, and how many do."""
    uses = np.concatenate([tally.hashes for tally in tallies])
    uses.sort()
    later = uses[MIN_PAPERS - 1 :]
    hashes = np.unique(later[later == uses[: len(later)]])
    return hashes, np.searchsorted(uses, hashes, "right") - np.searchsorted(uses, hashes)


def _count_bits(tallies: Sequence[Tally], hashes: Hashes, bits: Sequence[int]) -> Floats:
    counts = np.zeros((len(bits), len(hashes)), np.float32)
    for tally in tallies:
        entries, columns = _locate(tally, hashes)
        for row, bit in enumerate(bits):
            counts[row] += np.bincount(columns[tally.bits[entries] & bit > 0], None, len(hashes))
    return counts


def _locate(tally: Tally, hashes: Hashes) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return the entries of a tally that are among some sorted hashes, and their positions."""
    columns = np.searchsorted(hashes, tally.hashes)
    entries = np.flatnonzero(np.append(hashes.astype(np.int64), -1)[columns] == tally.hashes)
    return entries, columns[entries]
