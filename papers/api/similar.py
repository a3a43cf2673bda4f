"""Serve the API for a paper's similar papers."""

from functools import partial

from django.http import HttpRequest
from ninja import Router
from ninja.pagination import paginate

from papers.api.papers import find_paper
from papers.api.ranked import Ranked, RankedPaging
from papers.api.schemas import PaperOut, for_api
from papers.models import Paper
from papers.similarity.neighbours import load_in_order, rank_similar

router = Router(tags=["Papers"], auth=None)


@router.get("papers/{arxiv:id}/similar", response=list[PaperOut])
@paginate(RankedPaging)
def list_similar_papers(request: HttpRequest, id: str) -> Ranked:  # noqa: A002
    """Up to 100 papers, the most alike first."""
    ranked = rank_similar(find_paper(id))
    return Ranked(ranked, partial(load_in_order, papers=for_api(Paper.objects.all())))
