"""Find the papers that are most like one paper, and load papers in order."""

from collections.abc import Sequence

from django.db.models import QuerySet

from papers.models import Paper
from papers.similarity.related import MAX_RELATED, Topic


def rank_similar(paper: Paper, count: int = MAX_RELATED) -> list[int]:
    """Return the ids of up to `count` similar papers, none of them hidden or withdrawn."""
    return Topic.of_papers([paper.pk]).rank(count)


def keep_suggestible(paper_ids: list[int]) -> list[int]:
    """Drop the papers that are hidden or withdrawn, keeping the order."""
    papers = Paper.objects.visible().filter(pk__in=paper_ids, withdrawn=False)
    kept = set(papers.values_list("pk", flat=True))
    return [pk for pk in paper_ids if pk in kept]


def load_in_order(paper_ids: Sequence[int], papers: QuerySet[Paper]) -> list[Paper]:
    """Load papers in the order given, through a queryset such as `Paper.objects.for_cards()`."""
    by_id = papers.in_bulk(paper_ids)
    return [by_id[pk] for pk in paper_ids if pk in by_id]
