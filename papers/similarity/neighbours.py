"""Find the papers that are most like one paper."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

import numpy as np
from django.db.models import QuerySet

from papers.models import Paper
from papers.search.backends import Lookup, current_backend
from papers.search.expressions import AllOf, AnyOf, Phrase
from papers.search.tokens import tokenise
from papers.similarity.features import BREAK, MAX_CHARACTERS, TITLE_REPEATS, feature_of
from papers.similarity.index import Index
from papers.similarity.pool import Pool, current_pool
from papers.similarity.storage import load_vectors

MAX_SIMILAR = 100
SPARE = 30  # In case some are hidden or withdrawn.
KEY_WORDS = 10
FROM_SEARCH = 300
REACH = timedelta(days=180)


def rank_similar(paper: Paper, count: int = MAX_SIMILAR) -> list[int]:
    """Return the ids of up to `count` similar papers, none of them hidden or withdrawn."""
    pool = current_pool()
    vectors = load_vectors([paper.pk, *_search_by_key_words(paper, pool.index)])
    own = vectors.get(paper.pk)
    if own is None:  # `migrate` has yet to reach it.
        return []
    vectors |= _closest_in_pool(own, pool)
    del vectors[paper.pk]
    cosines = pool.index.compare_with(own, list(vectors.values()))
    closest = sorted(zip(cosines.tolist(), vectors, strict=True), reverse=True)
    ranked = [pk for cosine, pk in closest if cosine > 0]
    return keep_suggestible(ranked[: count + SPARE])[:count]


def keep_suggestible(paper_ids: list[int]) -> list[int]:
    """Drop the papers that are hidden or withdrawn, keeping the order."""
    papers = Paper.objects.visible().filter(pk__in=paper_ids, withdrawn=False)
    kept = set(papers.values_list("pk", flat=True))
    return [pk for pk in paper_ids if pk in kept]


def load_in_order(paper_ids: Sequence[int], papers: QuerySet[Paper]) -> list[Paper]:
    """Load papers in the order given, through a queryset such as `Paper.objects.for_cards()`."""
    by_id = papers.in_bulk(paper_ids)
    return [by_id[pk] for pk in paper_ids if pk in by_id]


def _closest_in_pool(vector: bytes, pool: Pool) -> dict[int, bytes]:
    [cosines] = pool.index.compare([vector])
    closest = np.argsort(-cosines)[: MAX_SIMILAR + 1].tolist()
    return {int(pool.paper_ids[at]): pool.index.vectors[at] for at in closest}


def _search_by_key_words(paper: Paper, index: Index) -> list[int]:
    """Search beyond the pool for papers that share two of this paper's key words."""
    words = [Phrase((word,)) for word in _choose_key_words(paper, index)]
    if len(words) < 2:
        return []
    two = [AllOf((word, AnyOf(tuple(words[at:])))) for at, word in enumerate(words[:-1], 1)]
    day = paper.listed_on
    lookup = Lookup(AnyOf(tuple(two)), day - REACH, day + REACH, FROM_SEARCH)
    return [hit.paper_id for hit in current_backend().find(lookup)]


def _choose_key_words(paper: Paper, index: Index) -> list[str]:
    title, abstract = (
        tokenise(t[:MAX_CHARACTERS]) for t in (paper.title_text, paper.abstract_text)
    )
    uses = Counter(word for word in title * TITLE_REPEATS + abstract if feature_of(word) != BREAK)
    rarities = index.rarity(np.array([feature_of(word) for word in uses], np.int32))
    weights = rarities * (1 + np.log(list(uses.values())))
    ranked = sorted(zip(weights.tolist(), uses, strict=True), reverse=True)
    return [word for _, word in ranked[:KEY_WORDS]]
