"""Provide the base admin class for rows that belong to one reader."""

from typing import Any

from django.http import HttpRequest

from papers.admin.base import BaseAdmin


class ReadersOwnAdmin(BaseAdmin[Any]):
    """Let staff view and delete a reader's rows, but not add or change them."""

    search_fields = ["user__email", "user__handle"]
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
