"""The record of what was done in the admin, which nobody can change."""

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet
from django.http import HttpRequest

from papers.admin.fetching import FetchersAdmin


@admin.register(LogEntry)
class LogAdmin(FetchersAdmin[LogEntry]):
    fields = list_display = ("action_time", "user", "content_type", "object_repr", "what")
    list_filter = ["action_flag"]
    list_select_related = ["user", "content_type"]
    search_fields = ["object_repr", "user__handle"]
    show_full_result_count = False

    @admin.display(description="What was done")
    def what(self, entry: LogEntry) -> str:
        return entry.get_change_message() or entry.get_action_flag_display()

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogEntry]:
        """An entry names its object, so it is shown only to those who may see such objects."""
        visible = [
            kind
            for kind in ContentType.objects.all()
            if request.user.has_perm(f"{kind.app_label}.view_{kind.model}")
        ]
        return super().get_queryset(request).filter(content_type__in=visible)
