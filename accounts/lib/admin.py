from typing import Any

from django.contrib import admin
from django.http import HttpRequest


class ReadersOwnAdmin(admin.ModelAdmin[Any]):
    """For what belongs to a reader: a curator can look and delete, but not choose for them."""

    search_fields = ["user__email", "user__handle"]
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
