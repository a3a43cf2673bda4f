"""Provide the template tag that finds a paper's similar papers."""

from django import template
from django.core.cache import cache

from papers.models import CacheVersion, Paper
from papers.similarity.neighbours import load_in_order, rank_similar

register = template.Library()

ON_A_PAPERS_PAGE = 6
CACHE_SECONDS = 24 * 3600


@register.simple_tag
def similar_papers(paper: Paper, only_if_cached: bool = False) -> list[Paper] | None:
    """List the most similar papers. Their ranking is cached until a paper is stored or changed.

    With `only_if_cached`, return None instead of ranking them.
    """
    key = f"similar:{CacheVersion.objects.recall(CacheVersion.CONTENT)}:{paper.pk}"
    if not (paper_ids := cache.get(key)):
        if only_if_cached:
            return None
        paper_ids = rank_similar(paper, ON_A_PAPERS_PAGE)
        cache.set(key, paper_ids, CACHE_SECONDS)
    return load_in_order(paper_ids, Paper.objects.visible().filter(withdrawn=False).for_cards())
