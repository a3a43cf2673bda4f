"""Compare the latest listings with those before them, to find rises. Needs no database."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from papers.rising.phrases import IN_TITLE
from papers.rising.tallies import Tally
from papers.rising.usage import MIN_PAPERS, MIN_PAPERS_TO_SURGE, Floats, Usage, measure_usage

SPANS = (5, 10, 20)  # A rise is looked for over each of these numbers of listings.
MIN_LISTINGS = 2 * SPANS[0]
MIN_LISTINGS_USED = 3  # One group's batch of papers is not a trend.
MIN_RATIO = 1.5
# Filler drifts, but does not multiply. A phrase that does need not look like a topic.
SURGE_RATIO = 5
SHUFFLES = 200
MAX_RISES = 100


@dataclass(frozen=True)
class Rise:
    phrase: int  # Its hash.
    listings: int
    paper_ids: list[int]  # Newest first, but those with it in the title before the rest.
    expected: float
    doubt: float  # Of the rises at least this strong, the share that chance would account for.
    rates: list[float]  # Papers in a thousand, by listing.


def find_rises(tallies: Sequence[Tally]) -> list[Rise]:
    """Return the phrases whose use has risen by the last listing, the most certain first."""
    if len(tallies) < MIN_LISTINGS:
        return []
    spans = [span for span in SPANS if 2 * span <= len(tallies)]
    usage = measure_usage(tallies)
    scores, expected = _score(usage, np.arange(len(tallies)), spans)
    best = scores.max(axis=0)
    ranked = np.argsort(-best, kind="stable")[: min(MAX_RISES, np.count_nonzero(best))]
    sizes = np.array([len(tally.ids) for tally in tallies])
    rises = []
    for column, doubt in zip(ranked, _measure_doubt(usage, spans, best[ranked]), strict=True):
        phrase, at = int(usage.hashes[column]), scores[:, column].argmax()
        paper_ids = _list_papers(phrase, tallies[-spans[at] :])
        rates = (usage.seen[:, column] / sizes * 1000).round(2).tolist()
        rises.append(Rise(phrase, spans[at], paper_ids, float(expected[at, column]), doubt, rates))
    return rises


def _score(usage: Usage, order: NDArray[np.intp], spans: Sequence[int]) -> tuple[Floats, Floats]:
    """Return each span's and phrase's score and expected papers, for listings in this order.

    The score is the log-likelihood ratio of a changed rate to a steady one, or 0 for no rise.
    """
    total = usage.seen.sum(axis=0)
    latest = order[-SPANS[0] :]
    seen_lately, steady_lately = usage.seen[latest].sum(axis=0), usage.steady[latest].sum(axis=0)
    scores, expectations = [], []
    for span in spans:
        recent = usage.seen[order[-span:]]
        seen, steady = recent.sum(axis=0), usage.steady[order[-span:]].sum(axis=0)
        earlier_level = (total - seen) / np.maximum(total - steady, 1e-3)
        expected = earlier_level * steady
        surges = seen >= np.maximum(MIN_PAPERS_TO_SURGE, SURGE_RATIO * expected)
        has_risen = (
            (usage.is_topic | surges)
            & (seen >= np.maximum(MIN_PAPERS, MIN_RATIO * expected))
            & (np.count_nonzero(recent, axis=0) >= MIN_LISTINGS_USED)
            & (seen_lately > MIN_RATIO * earlier_level * steady_lately)  # It has not passed.
        )
        score = _surprise(seen, steady) + _surprise(total - seen, total - steady)
        scores.append(np.where(has_risen, np.maximum(score, 0), 0))
        expectations.append(expected)
    return np.array(scores), np.array(expectations)


def _surprise(seen: Floats, steady: Floats) -> Floats:
    return np.multiply(seen, np.log(np.maximum(seen, 1e-3) / np.maximum(steady, 1e-3)))


def _measure_doubt(usage: Usage, spans: Sequence[int], scores: Floats) -> list[float]:
    """Return the false discovery rate at each of some falling scores.

    Shuffled listings have no trends, but keep all that fakes one: thousands of phrases, several
    spans, and papers that come in clumps. So whatever scores as high in them is chance.
    """
    random = np.random.default_rng(0)
    flukes = np.zeros(len(scores))
    for _ in range(SHUFFLES):
        shuffled = _score(usage, random.permutation(len(usage.seen)), spans)[0].max(axis=0)
        flukes += len(shuffled) - np.searchsorted(np.sort(shuffled), scores)
    rates = (flukes + 1) / (SHUFFLES + 1) / np.arange(1, len(scores) + 1)
    return [min(float(rate), 1) for rate in np.minimum.accumulate(rates[::-1])[::-1]]


def _list_papers(phrase: int, tallies: Sequence[Tally]) -> list[int]:
    in_title: list[int] = []
    elsewhere: list[int] = []
    for tally in reversed(tallies):
        entries = np.flatnonzero(tally.hashes == phrase)
        owners = np.searchsorted(tally.sizes.cumsum(), entries, "right")
        for pk, bits in zip(tally.ids[owners], tally.bits[entries], strict=True):
            (in_title if bits & IN_TITLE else elsewhere).append(int(pk))
    return in_title + elsewhere
