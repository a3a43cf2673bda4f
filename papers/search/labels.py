"""Look papers up by many labels of the index at once."""

from collections.abc import Collection
from datetime import date

from papers.models import Paper
from papers.search.backends import Lookup, current_backend
from papers.search.expressions import AnyOf, Phrase

LABELS_PER_LOOKUP = 100
MAX_HITS_PER_LOOKUP = 10_000


def find_labelled(labels: Collection[str]) -> list[Paper]:
    """Return the visible papers that have any of these labels, such as a DOI's or a title's."""
    phrases = [Phrase((label,)) for label in labels]
    ids: set[int] = set()
    for start in range(0, len(phrases), LABELS_PER_LOOKUP):
        wanted = AnyOf(tuple(phrases[start : start + LABELS_PER_LOOKUP]))
        hits = current_backend().find(Lookup(wanted, date.min, date.max, MAX_HITS_PER_LOOKUP))
        ids |= {hit.paper_id for hit in hits}
    return list(
        Paper.objects.only("arxiv_id", "doi", "title_text", "authors").in_bulk(ids).values()
    )
