"""Provide the base admin for tables that are too large to count, sort or scan."""

from functools import cached_property
from typing import TypeVar

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest

from papers.admin.base import BaseAdmin

M = TypeVar("M", bound=Model)

MAX_COUNT = 10_000
MAX_SEARCH_LENGTH = 200


class CappedPaginator(Paginator[Model]):
    """Stop counting rows at `MAX_COUNT`."""

    @cached_property
    def count(self) -> int:
        assert isinstance(self.object_list, QuerySet)
        return int(self.object_list.order_by().values("pk")[:MAX_COUNT].count())

    @property
    def is_capped(self) -> bool:
        return self.count == MAX_COUNT


class LargeTableAdmin(BaseAdmin[M]):
    """List and search rows by index only. They come from arXiv, so none is added or deleted."""

    list_per_page = 50
    ordering = ["-pk"]
    paginator = CappedPaginator
    search_fields = ["pk"]  # Only makes the box appear: `match` does the searching.
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    sortable_by = ()

    def match(self, text: str) -> Q:
        """Turn the search text into a condition that an index can answer."""
        raise NotImplementedError

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[M], search_term: str
    ) -> tuple[QuerySet[M], bool]:
        text = search_term.replace("\0", "").strip()[:MAX_SEARCH_LENGTH]
        return (queryset.filter(self.match(text)) if text else queryset), False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: M | None = None) -> bool:
        return False
