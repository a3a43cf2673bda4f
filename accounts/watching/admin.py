"""Show readers' watches, mutes, visits and private feeds in the admin."""

from django.contrib import admin

from accounts.lib.admin import ReadersOwnAdmin
from accounts.models import Mute, PrivateFeed, Visit, Watch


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
    labels = {"is_first": "first visit"}
    list_display = ["user", "seen_at"]


@admin.register(PrivateFeed)
class PrivateFeedAdmin(ReadersOwnAdmin):
    """Let staff revoke a feed by deleting it, but never show its secret address."""

    list_display = ["user", "created_at"]
    fields = ["user", "created_at"]
    view_on_site = False
