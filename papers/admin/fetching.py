"""Show the fetch log and the fetcher's state in the admin, with the "Fetch now" button."""

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.views.decorators.http import require_POST

from papers.admin.base import ReadOnlyAdmin
from papers.fetching.state import current_activity
from papers.fetching.sweep import fetch_soon
from papers.models import Block, Fetch, FetchState, Lease, Outage, PaperRequest, SetAside


@admin.register(Fetch)
class FetchAdmin(ReadOnlyAdmin[Fetch]):
    change_list_template = "admin/papers/fetch_now.html"
    list_display = ["started_at", "ended_at", "requests", "added", "updated", "error"]
    ordering = ["-pk"]


@admin.register(SetAside)
class SetAsideAdmin(ReadOnlyAdmin[SetAside]):
    list_display = ["__str__", "source", "reason", "seen_at"]
    list_filter = ["source"]
    ordering = ["-seen_at"]
    search_fields = ["arxiv_id", "reason"]


@admin.register(FetchState)
class FetchStateAdmin(ReadOnlyAdmin[FetchState]):
    list_display = ["__str__", "first_day", "next_attempt_at", "retries", "forbidden", "error"]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.fetch_now)
        return [path("now/", view, name="papers_fetch_now"), *super().get_urls()]

    @method_decorator(require_POST)
    def fetch_now(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perm("papers.change_listing"):
            raise PermissionDenied
        if not settings.ARXIV_FETCH:
            messages.error(request, "Scheduled fetching is off. Run “peerrevenue fetch” instead.")
        elif current_activity().running:
            messages.info(request, "A fetch is already running.")
        else:
            state = fetch_soon()
            self.log_change(request, state, "Asked for a fetch.")
            when = "after the pause that arXiv asked for" if state.is_paused else "within a minute"
            messages.success(request, f"A fetch will start {when}.")
        return redirect("admin:papers_listing_changelist")


@admin.register(Outage)
class OutageAdmin(ReadOnlyAdmin[Outage]):
    list_display = ["source", "kind", "since", "is_serious", "is_mailed"]


@admin.register(PaperRequest)
class PaperRequestAdmin(ReadOnlyAdmin[PaperRequest]):
    list_display = ["arxiv_id", "due_at", "failure"]


@admin.register(Block)
class BlockAdmin(ReadOnlyAdmin[Block]):
    list_display = ["day", "first_id", "last_id", "harvested_id"]
    ordering = ["-day"]


@admin.register(Lease)
class LeaseAdmin(ReadOnlyAdmin[Lease]):
    list_display = ["name", "holder", "expires_at"]
