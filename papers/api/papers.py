"""Serve the API that lists, searches and reads papers."""

from datetime import date
from typing import Literal

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.urls import register_converter
from django.urls.converters import StringConverter
from ninja import Field, Query, Router, Schema
from ninja.pagination import paginate

from papers.api.errors import ApiError, ErrorOut
from papers.api.schemas import PaperOut, for_api
from papers.api.searching import SearchPaging, start_search
from papers.arxiv.ids import parse_id
from papers.catalogue.authors import find_author
from papers.catalogue.selectors import select_papers
from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import Paper
from papers.search import MAX_LENGTH, Results

router = Router(tags=["Papers"], auth=None)


class IdConverter(StringConverter):
    """Match an arXiv id, with the slash of an old one, so that a route can go on after it."""

    regex = r"(?:[a-zA-Z.-]+/)?[^/]+"


register_converter(IdConverter, "arxiv")


class PaperFilters(Schema):
    category: str = Field(
        "", max_length=1000, description="An archive or category, or several joined by `+`."
    )
    day: date | None = Field(None, description="A listing day.")
    since: date | None = Field(None, description="The first listing day to include.")
    until: date | None = Field(None, description="The last listing day to include.")
    word: str = Field("", max_length=100, description="A word's slug.")
    author: str = Field("", max_length=200, description="An author's slug or name.")
    q: str = Field("", max_length=MAX_LENGTH, description="A search, as on the search page.")
    match: Literal["exact", "close"] = Field(
        "exact", description="With `close`, up to 100 close matches follow a search's exact ones."
    )
    sort: Literal["relevance", "date"] = Field("relevance", description="The order of a search.")


@router.get("papers", response={200: list[PaperOut], 404: ErrorOut})
@paginate(SearchPaging)
def list_papers(request: HttpRequest, filters: Query[PaperFilters]) -> QuerySet[Paper] | Results:
    """The papers that meet every filter given: newest first, or best first for a search."""
    subjects = current_taxonomy().find_all(filters.category) if filters.category else []
    if filters.category and not subjects:
        raise ApiError(404, "not_found", "category: arXiv has no such archive or category.")
    term = current_vocabulary().terms.get(filters.word.lower()) if filters.word else None
    if filters.word and not term:
        raise ApiError(404, "not_found", "word: there is no word with that slug.")
    author = find_author(filters.author) if filters.author else None
    if filters.author and not author:
        # Any name may publish tomorrow, so one that we have not met is no mistake.
        return select_papers().none()
    since = max(filter(None, [filters.since, filters.day]), default=date.min)
    until = min(filter(None, [filters.until, filters.day]), default=date.max)
    if filters.q.strip():
        narrowed = term or author or filters.day
        among = select_papers(term=term, author=author, day=filters.day) if narrowed else None
        by_date, with_close = filters.sort == "date", filters.match == "close"
        return start_search(
            filters.q, subjects, (since, until), among, by_date=by_date, with_close=with_close
        )
    categories = {code for subject in subjects for code in subject.categories}
    papers = select_papers(categories=categories, term=term, author=author, day=filters.day)
    if filters.since or filters.until:
        papers = papers.filter(day__range=(since, until))  # type: ignore[misc]
    return for_api(papers)


@router.get("papers/{arxiv:id}", response=PaperOut)
def get_paper(request: HttpRequest, id: str) -> Paper:  # noqa: A002
    """One paper, by an id such as `2608.01234` or `hep-th/9901001`."""
    return find_paper(id, for_api(Paper.objects.all()))


def find_paper(arxiv_id: str, among: QuerySet[Paper] | None = None) -> Paper:
    """Return the visible paper that a route names, or raise a 404."""
    parsed = parse_id(arxiv_id)
    if parsed is None:
        raise Http404("That is not an arXiv id. One looks like 2608.01234.")
    papers = Paper.objects.all() if among is None else among
    paper = papers.filter(arxiv_id=parsed[0], hidden=False).first()
    if paper is None:
        raise Http404("We do not hold that paper.")
    return paper
