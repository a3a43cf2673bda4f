"""Show the log of what staff have done in the admin, read-only."""

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet
from django.http import HttpRequest

from papers.admin.base import ReadOnlyAdmin


@admin.register(LogEntry)
class LogAdmin(ReadOnlyAdmin[LogEntry]):
    fields = list_display = ("action_time", "user", "content_type", "object_repr", "what")
    labels = {"action_time": "time", "action_flag": "action", "object_repr": "object"}
    list_filter = ["action_flag"]
    list_select_related = ["user", "content_type"]
    search_fields = ["object_repr", "user__handle"]
    show_full_result_count = False

    @admin.display(description="What was done")
    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogEntry]:
        """Keep the entries about models that this user may view, since each names its object."""
        visible = [
            kind
            for kind in ContentType.objects.all()
            if request.user.has_perm(f"{kind.app_label}.view_{kind.model}")
        ]
        return super().get_queryset(request).filter(content_type__in=visible)
