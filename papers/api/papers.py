"""Listing papers, and reading one."""

from datetime import date

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.urls import register_converter
from django.urls.converters import StringConverter
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from papers.api.errors import ApiError, ErrorOut
from papers.api.paging import CursorPaging
from papers.api.schemas import PaperOut, for_api
from papers.arxiv.ids import parse_id
from papers.models import Author, Paper
from papers.names import parse_name
from papers.selecting import select_papers
from papers.taxonomy import current_taxonomy
from papers.vocabulary import current_vocabulary

router = Router(tags=["Papers"], auth=None)


class IdConverter(StringConverter):
    """Takes the slash of an old id, and no other, so that a route can go on after the id."""

    regex = r"(?:[a-zA-Z.-]+/)?[^/]+"


register_converter(IdConverter, "arxiv")


class PaperFilters(Schema):
    category: str = Field(
        "", max_length=1000, description="An archive or category, or several joined by `+`."
    )
    day: date | None = Field(None, description="A listing day.")
    word: str = Field("", max_length=100, description="A word's slug.")
    author: str = Field("", max_length=200, description="An author's slug or name.")


@router.get("papers", response={200: list[PaperOut], 404: ErrorOut, 422: ErrorOut})
@paginate(CursorPaging)
def list_papers(request: HttpRequest, filters: Query[PaperFilters]) -> QuerySet[Paper]:
    """The papers that meet every filter given, newest first."""
    subjects = current_taxonomy().find_all(filters.category) if filters.category else []
    if filters.category and not subjects:
        raise ApiError(404, "not_found", "category: arXiv has no such archive or category.")
    term = current_vocabulary().terms.get(filters.word.lower()) if filters.word else None
    if filters.word and not term:
        raise ApiError(404, "not_found", "word: there is no word with that slug.")
    author = None
    if filters.author:
        author = Author.objects.filter(slug=parse_name(filters.author).slug).first()
    papers = select_papers(
        categories={code for subject in subjects for code in subject.categories},
        term=term,
        author=author,
        day=filters.day,
    )
    # Any name may publish tomorrow, so one that we have not met is no mistake.
    return papers.none() if filters.author and not author else for_api(papers)


@router.get("papers/{arxiv:id}", response={200: PaperOut, 404: ErrorOut})
def get_paper(request: HttpRequest, id: str) -> Paper:  # noqa: A002
    """One paper, by an id such as `2608.01234` or `hep-th/9901001`."""
    return find_paper(id, for_api(Paper.objects.all()))


def find_paper(arxiv_id: str, among: QuerySet[Paper] | None = None) -> Paper:
    """The visible paper that a route names, or a 404."""
    parsed = parse_id(arxiv_id)
    if parsed is None:
        raise Http404("That is not an arXiv id. One looks like 2608.01234.")
    papers = Paper.objects.all() if among is None else among
    paper = papers.filter(arxiv_id=parsed[0], hidden=False).first()
    if paper is None:
        raise Http404("We do not hold that paper.")
    return paper
