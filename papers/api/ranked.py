"""Paging a short list that is in order of merit, and so of no column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.core import signing
from django.http import HttpRequest
from ninja import Field, Schema
from ninja.pagination import PaginationBase

from papers.api.errors import ApiError
from papers.api.paging import MAX_LIMIT, CursorPaging


@dataclass(frozen=True)
class Ranked:
    paper_ids: Sequence[int]
    load: Callable[[Sequence[int]], Sequence[object]]  # Makes the items of one page.


class RankedPaging(PaginationBase):
    """Its cursor counts the papers passed."""

    class Input(Schema):
        limit: int = Field(20, ge=1, le=MAX_LIMIT)
        cursor: str = Field("", max_length=1000, description="Taken from `next`.")

    class Output(CursorPaging.Output):
        pass

    def paginate_queryset(
        self, queryset: Any, pagination: Input, request: HttpRequest, **params: Any
    ) -> dict[str, Any]:
        ranked: Ranked = queryset
        try:
            start = signing.loads(pagination.cursor, salt=request.path) if pagination.cursor else 0
        except signing.BadSignature:
            raise ApiError(422, "invalid", "cursor: take it from this list's `next`") from None
        stop = start + pagination.limit
        query = request.GET.copy()
        query["cursor"] = signing.dumps(stop, salt=request.path)
        following = request.build_absolute_uri(f"?{query.urlencode()}")
        return {
            "items": ranked.load(ranked.paper_ids[start:stop]),
            "next": following if stop < len(ranked.paper_ids) else None,
        }
