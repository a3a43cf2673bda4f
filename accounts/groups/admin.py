"""Let staff see that a group exists and delete it, but not read what it holds."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.lib.admin import ReadersOwnAdmin
from accounts.models import ReadingGroup


@admin.register(ReadingGroup)
class ReadingGroupAdmin(ReadersOwnAdmin):
    fields = list_display = ("name", "created_at")
    search_fields = ["name"]
    ordering = ["-created_at"]

    def get_deleted_objects(
        self, objs: Sequence[Any] | QuerySet[Any], request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Count what goes with a group, but list none of it."""
        _, counts, _, protected = super().get_deleted_objects(objs, request)
        return [group.name for group in objs], counts, set(), protected
