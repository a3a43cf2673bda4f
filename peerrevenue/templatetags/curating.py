"""List what needs a curator's attention, and their everyday pages, for the admin's first page."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django import template
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts.models import Digest
from markets.models import Stock
from papers.models import Fetch, Listing, Paper, Term
from papers.models.rising import Proposal
from peerrevenue.admin.words import StateFilter

register = template.Library()

# Each page's model, name and purpose.
EVERYDAY_PAGES = (
    ("papers.term", "Words", "Add, import, open, halt or retire a word"),
    ("papers.proposal", "Proposals", "Approve or reject the words that rose or were proposed"),
    ("papers.paper", "Papers", "Correct, feature or hide a paper"),
    ("papers.listing", "Listings", "Fetch now, or mark a day as having no listing"),
    ("papers.category", "Categories", "Change the names that readers see"),
    ("markets.trader", "Traders", "Look for opposite trades, and exclude from the leaderboard"),
    ("accounts.user", "Users", "Make a curator, or close an account"),
)


@dataclass
class Chore:
    label: str
    count: int
    url: str


@register.simple_tag
def find_chores(request: HttpRequest) -> list[Chore]:
    chores = []
    for label, rows, query in _list_queues():
        app, model = rows.model._meta.app_label, rows.model._meta.model_name
        if request.user.has_perm(f"{app}.view_{model}") and (count := rows.count()):
            chores.append(
                Chore(label, count, f"{reverse(f'admin:{app}_{model}_changelist')}{query}")
            )
    return chores


@register.simple_tag
def list_everyday_pages(request: HttpRequest) -> Iterator[dict[str, str]]:
    for label, name, purpose in EVERYDAY_PAGES:
        app, model = label.split(".")
        if request.user.has_perm(f"{app}.view_{model}"):
            url = reverse(f"admin:{app}_{model}_changelist")
            yield {"name": name, "purpose": purpose, "url": url}


def _list_queues() -> Iterator[tuple[str, QuerySet[Any], str]]:
    yesterday = timezone.now() - timedelta(days=1)
    failed = Fetch.objects.filter(started_at__gt=yesterday).exclude(error="")
    unsent = Digest.objects.filter(status=Digest.Status.FAILED, created_at__gt=yesterday)
    incomplete = Listing.objects.filter(status=Listing.Status.INCOMPLETE)
    unopened = Term.objects.filter(StateFilter.conditions["unopened"])
    unmarked = Term.objects.filter(highlighted=False, stocks__status=Stock.Status.OPEN)
    halted = Stock.objects.filter(status=Stock.Status.HALTED)
    yield "Incomplete listings", incomplete, "?status__exact=incomplete"
    yield "Fetches that failed in the past day", failed, ""
    yield "Digests that failed in the past day", unsent, "?status__exact=failed"
    yield "Proposed words to decide", Proposal.objects.waiting(), "?status__exact=waiting"
    yield "Words being counted", Term.objects.filter(counted_at=None), "?state=counting"
    yield "Words ready to open", unopened, "?state=unopened"
    yield "Readers’ words to approve", unmarked, "?highlighted__exact=0&state=open"
    yield "Halted words", halted, "?status__exact=halted"
    yield "Featured papers", Paper.objects.filter(featured=True), "?mark=featured"
