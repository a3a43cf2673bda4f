"""Page the API's lists with signed cursors, each valid only for the list that gave it."""

from collections.abc import Sequence
from typing import Any

from django.core import signing
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.pagination import PaginationBase

from papers.api.errors import ApiError

MAX_LIMIT = 500


class CursorPaging(PaginationBase):
    """Page a queryset along its own `order_by`, or a short list by offset.

    The order must name only columns or annotations that are never null, and together unique.
    Then a page costs the same however deep it is, and new rows never shift it.
    """

    class Input(Schema):
        limit: int = Field(100, ge=1, le=MAX_LIMIT)
        cursor: str = Field("", max_length=1000, description="Taken from `next`.")

    class Output(Schema):
        items: list[Any]
        next: str | None

    def paginate_queryset(
        self, queryset: Any, pagination: Input, request: HttpRequest, **params: Any
    ) -> dict[str, Any]:
        if isinstance(queryset, QuerySet):
            return _page_by_key(queryset, pagination, request)
        cursor = Cursor(request, "count")
        start = cursor.read(pagination.cursor) or 0
        stop = start + pagination.limit
        rows = self.load(queryset, start, stop + 1)
        is_last = len(rows) <= pagination.limit
        return {"items": rows[: pagination.limit], "next": None if is_last else cursor.link(stop)}

    def load(self, rows: Any, start: int, stop: int) -> Sequence[object]:
        """Load one page of a list that is not a queryset."""
        return list(rows[start:stop])


class Cursor:
    def __init__(self, request: HttpRequest, order: object) -> None:
        self.request = request
        self.signer = signing.Signer(salt=f"{request.path} {order}")

    def read(self, text: str) -> Any:
        try:
            return self.signer.unsign_object(text) if text else None
        except signing.BadSignature:
            raise ApiError(422, "invalid", "cursor: take it from this list's `next`") from None

    def link(self, position: object) -> str:
        query = self.request.GET.copy()
        query["cursor"] = self.signer.sign_object(position)
        return self.request.build_absolute_uri(f"?{query.urlencode()}")


def _page_by_key(
    queryset: QuerySet[Any], pagination: CursorPaging.Input, request: HttpRequest
) -> dict[str, Any]:
    ordering = [str(field) for field in queryset.query.order_by]
    cursor = Cursor(request, ordering)
    if position := cursor.read(pagination.cursor):
        queryset = queryset.filter(_after(ordering, position))
    rows = list(queryset[: pagination.limit + 1])
    if len(rows) <= pagination.limit:
        return {"items": rows, "next": None}
    rows.pop()
    position = [str(getattr(rows[-1], field.removeprefix("-"))) for field in ordering]
    return {"items": rows, "next": cursor.link(position)}


def _after(ordering: Sequence[str], position: Sequence[str]) -> Q:
    name, value = ordering[0].removeprefix("-"), position[0]
    beyond = "lt" if ordering[0].startswith("-") else "gt"
    condition = Q(**{f"{name}__{beyond}": value})
    if len(ordering) == 1:
        return condition
    # The bound that comes first is implied by the rest, but lets the database seek in an index.
    return Q(**{f"{name}__{beyond}e": value}) & (condition | _after(ordering[1:], position[1:]))
