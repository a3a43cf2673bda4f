"""Watches belong to readers: a curator can look and delete, but not choose for them."""

from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

from accounts.models import Mute, PrivateFeed, Visit, Watch


class ReadersOwnAdmin(admin.ModelAdmin[Model]):
    list_select_related = ["user"]
    search_fields = ["user__email", "user__handle"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


@admin.register(Watch)
class WatchAdmin(ReadersOwnAdmin):
    list_display = ["name", "kind", "scope", "user", "created_at"]
    list_filter = ["kind"]
    search_fields = [*ReadersOwnAdmin.search_fields, "name", "value"]


@admin.register(Mute)
class MuteAdmin(ReadersOwnAdmin):
    list_display = ["name", "kind", "user", "created_at"]
    list_filter = ["kind"]
    search_fields = [*ReadersOwnAdmin.search_fields, "name", "value"]


@admin.register(Visit)
class VisitAdmin(ReadersOwnAdmin):
    list_display = ["user", "seen_at"]


@admin.register(PrivateFeed)
class PrivateFeedAdmin(ReadersOwnAdmin):
    """Deleting a feed revokes its address, which is never shown here."""

    list_display = ["user", "created_at"]
    fields = ["user", "created_at"]
    view_on_site = False
