"""Run and page a search for the API."""

from collections.abc import Sequence
from datetime import date

from django.db.models import QuerySet

from papers.api.errors import ApiError
from papers.api.paging import CursorPaging
from papers.api.schemas import for_api
from papers.catalogue.taxonomy import Subject
from papers.models import Paper
from papers.search import Results, read_search

MAX_DEPTH = 50_000


def start_search(
    text: str,
    subjects: Sequence[Subject],
    days: tuple[date, date],
    among: QuerySet[Paper] | None,
    *,
    by_date: bool,
    with_close: bool,
) -> Results:
    query, among = read_search(text, among)
    if query:
        query.keep_to(subject.code for subject in subjects)
        query.narrow(*days)
    return Results(query, by_date=by_date, among=among, with_close=with_close)


class SearchPaging(CursorPaging):
    """Page a queryset by key as usual, and search results by offset."""

    def load(self, rows: Results, start: int, stop: int) -> Sequence[Paper]:
        if start >= MAX_DEPTH:
            detail = f"cursor: a search goes {MAX_DEPTH:,} papers deep. Narrow it with `until:`."
            raise ApiError(422, "invalid", detail)
        return rows.papers(start, stop, for_api(Paper.objects.all()))
