"""Libraries, read-only. Notes are private, so curators are not shown them."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from accounts.models import ImportItem, LibraryImport, SavedPaper, Tag


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(SavedPaper)
class SavedPaperAdmin(ReadOnlyAdmin):
    fields = list_display = ("paper", "user", "saved_at")
    search_fields = ["=user__email", "=user__handle", "=paper__arxiv_id"]


@admin.register(Tag)
class TagAdmin(ReadOnlyAdmin):
    fields = list_display = ("name", "saved")
    search_fields = ["=saved__user__email", "=saved__user__handle"]


@admin.register(LibraryImport)
class LibraryImportAdmin(ReadOnlyAdmin):
    fields = list_display = ("source", "user", "created_at")
    search_fields = ["=user__email", "=user__handle"]
    view_on_site = False


@admin.register(ImportItem)
class ImportItemAdmin(ReadOnlyAdmin):
    fields = list_display = ("arxiv_id", "batch", "status", "remark", "attempts", "due_at")
    list_filter = ["status"]
    search_fields = ["=arxiv_id", "=batch__user__email"]
