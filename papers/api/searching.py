"""Searching through the API."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.core import signing
from django.db.models import QuerySet
from django.http import HttpRequest

from papers.api.errors import ApiError
from papers.api.paging import CursorPaging
from papers.api.schemas import for_api
from papers.models import Paper
from papers.search import Results, find_pasted_paper, parse_query
from papers.search.query import Term
from papers.taxonomy import Subject

MAX_DEPTH = 50_000


def start_search(
    text: str,
    subjects: Sequence[Subject],
    day: date | None,
    among: QuerySet[Paper] | None,
    *,
    by_date: bool,
) -> Results:
    query = parse_query(text)
    if pasted := find_pasted_paper(text):
        query = parse_query(f"date:{pasted.listed_on}")
        among = (Paper.objects.all() if among is None else among).filter(pk=pasted.pk)
    if query and subjects:
        query.clauses.append([Term.for_category(subject.code) for subject in subjects])
    if query:
        query.narrow(day, day)
    return Results(query, by_date=by_date, among=among)


class SearchPaging(CursorPaging):
    """Also pages a search. Its order is no column's, so its cursor counts the papers passed."""

    def paginate_queryset(
        self,
        queryset: QuerySet[Any] | Results,
        pagination: CursorPaging.Input,
        request: HttpRequest,
        **params: Any,
    ) -> dict[str, Any]:
        if not isinstance(queryset, Results):
            return super().paginate_queryset(queryset, pagination, request, **params)
        try:
            start = signing.loads(pagination.cursor, salt=__name__) if pagination.cursor else 0
        except signing.BadSignature:
            raise ApiError(422, "invalid", "cursor: take it from this list's `next`") from None
        if start >= MAX_DEPTH:
            detail = f"cursor: a search goes {MAX_DEPTH:,} papers deep. Narrow it with `until:`."
            raise ApiError(422, "invalid", detail)
        stop = start + pagination.limit
        papers = queryset.papers(start, stop + 1, for_api(Paper.objects.all()))
        if len(papers) <= pagination.limit:
            return {"items": papers, "next": None}
        query = request.GET.copy()
        query["cursor"] = signing.dumps(stop, salt=__name__)
        return {"items": papers[:-1], "next": request.build_absolute_uri(f"?{query.urlencode()}")}
