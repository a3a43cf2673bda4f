"""Let curators approve or reject proposed words in the admin, and see rising ones."""

from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.http import HttpRequest, HttpResponse

from papers.admin.base import BaseAdmin, ReadOnlyAdmin
from papers.curating.previews import preview_word
from papers.curating.proposals import approve_proposal, reject_proposal
from papers.models import Term
from papers.models.rising import Proposal, RisingWord
from papers.text.matching import Word
from peerrevenue.models import Nomination


class NominationInline(admin.TabularInline[Nomination, Proposal]):
    model = Nomination
    fields = readonly_fields = ("reader", "reason", "created_at")

    def reader(self, nomination: Nomination) -> str:
        """Name the reader without a link, since a curator may not open their account."""
        return str(nomination.user)


@admin.register(Proposal)
class ProposalAdmin(ReadOnlyAdmin[Proposal]):
    actions = ["approve", "approve_and_open", "reject"]
    fields = ["name", "other_forms", "field", "status", "term", "evidence", "created_at"]
    inlines = [NominationInline]
    labels = {"from_readers": "proposed by readers"}
    list_display = ["name", "other_forms", "status", "readers", "evidence"]
    list_filter = ["status", "from_readers", "field"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Proposal]:
        proposals = Proposal.objects.annotate(readers=Count("nominations"))
        return proposals.order_by("-status", "-readers", F("rose_on").desc(nulls_last=True), "pk")

    @admin.display(description="Forms")
    def other_forms(self, proposal: Proposal) -> str:
        return ", ".join(proposal.forms)

    @admin.display(ordering="readers")
    def readers(self, proposal: Any) -> int:
        return int(proposal.readers)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        proposal: Proposal = kwargs["obj"]
        context["preview"] = preview_word(Word("", (proposal.name, *proposal.forms)))
        context["may_decide"] = self.has_decide_permission(request)
        return super().render_change_form(request, context, *args, **kwargs)

    def has_decide_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perms(["papers.change_proposal", "papers.add_term"])

    @admin.action(description="Approve, and leave it to me to open", permissions=["decide"])
    def approve(self, request: HttpRequest, proposals: QuerySet[Proposal]) -> None:
        self._approve(request, proposals, opens=False)

    @admin.action(description="Approve, and open once counted", permissions=["decide"])
    def approve_and_open(self, request: HttpRequest, proposals: QuerySet[Proposal]) -> None:
        self._approve(request, proposals, opens=True)

    @admin.action(description="Reject", permissions=["decide"])
    def reject(self, request: HttpRequest, proposals: QuerySet[Proposal]) -> None:
        with transaction.atomic():
            rejected = [proposal for proposal in proposals if reject_proposal(proposal)]
            for proposal in rejected:
                self.log_change(request, proposal, "Rejected.")
        messages.success(request, f"Rejected: {len(rejected)}.")
        if decided := len(proposals) - len(rejected):
            messages.warning(request, f"Already decided, and left alone: {decided}.")

    def _approve(self, request: HttpRequest, proposals: QuerySet[Proposal], *, opens: bool) -> None:
        for proposal in proposals:
            with transaction.atomic():
                term = approve_proposal(proposal, opens=opens)
                self.log_change(request, proposal, "Approved.")
                self.admin_site.get_model_admin(Term).log_change(request, term, "Approved.")
        then = "will open" if opens else "can be opened under Words"
        messages.success(request, f"Approved: {len(proposals)}. They {then} once they are counted.")


@admin.register(RisingWord)
class RisingWordAdmin(ReadOnlyAdmin[RisingWord]):
    list_display = ["name", "rank", "evidence", "doubt", "day"]
    ordering = ["rank"]
    search_fields = ["name"]


@admin.register(Nomination)
class NominationAdmin(BaseAdmin[Nomination]):
    list_display = fields = ("proposal", "user", "reason", "created_at")
    search_fields = ["proposal__name", "user__handle"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Nomination | None = None) -> bool:
        return False
