"""Cursor paging: a page costs the same however deep it is, and new rows never shift it."""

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
    """Pages a queryset along its own `order_by`.

    That must name only columns or annotations that are never null, and together unique.
    """

    class Input(Schema):
        limit: int = Field(100, ge=1, le=MAX_LIMIT)
        cursor: str = Field("", max_length=1000, description="Taken from `next`.")

    class Output(Schema):
        items: list[Any]
        next: str | None

    def paginate_queryset(
        self, queryset: QuerySet[Any], pagination: Input, request: HttpRequest, **params: Any
    ) -> dict[str, Any]:
        ordering = [str(field) for field in queryset.query.order_by]
        salt = f"{request.path} {ordering}"
        if pagination.cursor:
            try:
                queryset = queryset.filter(
                    _after(ordering, signing.loads(pagination.cursor, salt=salt))
                )
            except signing.BadSignature:
                raise ApiError(422, "invalid", "cursor: take it from this list's `next`") from None
        rows = list(queryset[: pagination.limit + 1])
        if len(rows) <= pagination.limit:
            return {"items": rows, "next": None}
        rows.pop()
        query = request.GET.copy()
        position = [str(getattr(rows[-1], field.removeprefix("-"))) for field in ordering]
        query["cursor"] = signing.dumps(position, salt=salt)
        return {"items": rows, "next": request.build_absolute_uri(f"?{query.urlencode()}")}


def _after(ordering: Sequence[str], position: Sequence[str]) -> Q:
    name, value = ordering[0].removeprefix("-"), position[0]
    beyond = "lt" if ordering[0].startswith("-") else "gt"
    condition = Q(**{f"{name}__{beyond}": value})
    if len(ordering) == 1:
        return condition
    # The bound that comes first is implied by the rest, but lets the database seek in an index.
    return Q(**{f"{name}__{beyond}e": value}) & (condition | _after(ordering[1:], position[1:]))
