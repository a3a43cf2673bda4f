"""Show libraries in the admin, read-only and without their private notes."""

from django.contrib import admin

from accounts.lib.admin import ReadersOwnAdmin
from accounts.models import ImportItem, LibraryImport, SavedPaper, Tag


@admin.register(SavedPaper)
class SavedPaperAdmin(ReadersOwnAdmin):
    fields = list_display = ("paper", "user", "saved_at")
    search_fields = ["=user__email", "=user__handle", "=paper__arxiv_id"]


@admin.register(Tag)
class TagAdmin(ReadersOwnAdmin):
    fields = list_display = ("name", "saved")
    search_fields = ["=saved__user__email", "=saved__user__handle"]


@admin.register(LibraryImport)
class LibraryImportAdmin(ReadersOwnAdmin):
    fields = list_display = ("source", "user", "created_at")
    search_fields = ["=user__email", "=user__handle"]
    view_on_site = False


@admin.register(ImportItem)
class ImportItemAdmin(ReadersOwnAdmin):
    fields = list_display = ("arxiv_id", "batch", "status", "remark", "attempts", "due_at")
    list_filter = ["status"]
    search_fields = ["=arxiv_id", "=batch__user__email"]
