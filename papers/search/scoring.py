"""Order papers by BM25, from their stored vectors, the same way for both databases."""

from collections.abc import Mapping, Sequence
from itertools import pairwise, product

import numpy as np

from papers.models.vectors import Vector
from papers.search import features
from papers.search.lexicon import Word

# BM25's usual constants: how soon repeats stop counting, and how much length counts against them.
SATURATION = 1.2
LENGTH_PENALTY = 0.75
NEIGHBOURS = 0.5  # What two words gain for standing together as typed, of the lesser's weight.


def order_by_score(
    paper_ids: Sequence[int], words: Sequence[Word], found: Mapping[int, float] | None = None
) -> list[int]:
    """Put the best papers first, and keep the order of equals.

    `found` is the weight of the words that the index found in each. Those that its vector lacks,
    such as an author's name or a number, count as used once.
    """
    if len(paper_ids) < 2 or not words:
        return list(paper_ids)
    vectors = dict(Vector.objects.filter(paper__in=paper_ids).values_list("paper", "entries"))
    pairs = list(pairwise(words))
    uses, lengths = features.count_uses(
        [bytes(vectors.get(pk, b"")) for pk in paper_ids],
        [[features.word_key(form) for form in word.forms] for word in words]
        + [[features.pair_key(*two) for two in product(a.forms, b.forms)] for a, b in pairs],
    )
    weights = np.array(
        [word.weight for word in words] + [NEIGHBOURS * min(a.weight, b.weight) for a, b in pairs]
    )
    damping = SATURATION * (1 + LENGTH_PENALTY * (lengths / max(lengths.mean(), 1) - 1))
    scores = (uses * (SATURATION + 1) / (uses + damping[:, None])) @ weights
    if found:
        seen = (uses[:, : len(words)] > 0) @ weights[: len(words)]
        scores += np.array([found[pk] for pk in paper_ids]) - seen
    return [paper_ids[at] for at in np.argsort(-scores.round(6), kind="stable")]
