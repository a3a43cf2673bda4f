"""Provide the template tag that finds a paper's similar papers."""

from django import template

from papers.models import Paper
from papers.similarity.neighbours import load_in_order, rank_similar

register = template.Library()

ON_A_PAPERS_PAGE = 6


@register.simple_tag
def similar_papers(paper: Paper) -> list[Paper]:
    return load_in_order(rank_similar(paper, ON_A_PAPERS_PAGE), Paper.objects.for_cards())
