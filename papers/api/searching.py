"""Searching through the API."""

from collections.abc import Sequence
from datetime import date

from django.db.models import QuerySet

from papers.api.errors import ApiError
from papers.api.paging import CursorPaging
from papers.api.schemas import for_api
from papers.catalogue.taxonomy import Subject
from papers.models import Paper
from papers.search import Results, find_pasted_paper, parse_query
from papers.search.query import Term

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

    def load(self, rows: Results, start: int, stop: int) -> Sequence[Paper]:
        if start >= MAX_DEPTH:
            detail = f"cursor: a search goes {MAX_DEPTH:,} papers deep. Narrow it with `until:`."
            raise ApiError(422, "invalid", detail)
        return rows.papers(start, stop, for_api(Paper.objects.all()))
