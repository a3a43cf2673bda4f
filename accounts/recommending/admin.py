"""Show dismissed papers in the admin."""

from django.contrib import admin

from accounts.lib.admin import ReadersOwnAdmin
from accounts.models import Dismissal


@admin.register(Dismissal)
class DismissalAdmin(ReadersOwnAdmin):
    list_display = fields = ("paper", "user", "created_at")
    search_fields = ["=user__email", "=user__handle", "=paper__arxiv_id"]
