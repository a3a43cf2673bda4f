from django.contrib import admin

from accounts.admin.library import ReadOnlyAdmin
from accounts.models import Dismissal


@admin.register(Dismissal)
class DismissalAdmin(ReadOnlyAdmin):
    list_display = fields = ["paper", "user", "created_at"]
    search_fields = ["=user__email", "=user__handle", "=paper__arxiv_id"]
