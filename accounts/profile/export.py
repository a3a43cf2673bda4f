"""Export everything that the site holds about one reader."""

from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.db.models import F, Prefetch
from django.utils import timezone

from accounts.digests.subscriptions import export_digests
from accounts.groups.export import export_groups
from accounts.identity.users import PROFILE_FIELDS
from accounts.inbox.export import export_inbox
from accounts.models import ImportUpload, User
from accounts.recommending.dismissals import export_dismissals
from accounts.watching.export import export_watches
from markets.reports.export import export_market_data
from papers.models import Paper


def export_account(user: User) -> dict[str, Any]:
    """Return a reader's data for `DjangoJSONEncoder`, with no password, token or hash."""
    return {
        "exported_at": timezone.now(),
        "account": _account(user),
        "api_tokens": list(
            user.api_tokens.order_by("pk").values(
                "name", "ending", "read_only", "created_at", "active_on"
            )
        ),
        **export_watches(user),
        "inbox": export_inbox(user),
        "digests": export_digests(user),
        "queued_mail": list(
            user.queued_mail.order_by("pk").values("address", "subject", "created_at")
        ),
        "market": export_market_data(user),
        "library": _library(user),
        "not_interested": export_dismissals(user),
        "reading_groups": export_groups(user),
        "imports": _imports(user),
        "proposed_words": list(
            user.nominations.order_by("pk").values("reason", "created_at", word=F("proposal__name"))
        ),
        "opened_words": list(
            user.openings.order_by("pk").values("created_at", word=F("term__slug"))
        ),
        "curation": _curation(user),
    }


def _account(user: User) -> dict[str, Any]:
    fields = ("email", *PROFILE_FIELDS, "date_joined", "last_login", "is_staff", "is_superuser")
    return {field: getattr(user, field) for field in fields} | {
        "addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "pending_action": user.pending_action,
        "groups": list(user.groups.values_list("name", flat=True)),
        "permissions": list(user.user_permissions.values_list("codename", flat=True)),
    }


def _library(user: User) -> list[dict[str, Any]]:
    papers = Prefetch("paper", Paper.objects.only("arxiv_id", "title_text"))
    return [
        {
            "id": saved.paper.arxiv_id,
            "title": saved.paper.title_text,
            "tags": saved.tag_names,
            "note": saved.note,
            "saved_at": saved.saved_at,
        }
        for saved in user.saved_papers.prefetch_related(papers, "tags").order_by("pk").iterator(500)
    ]


def _imports(user: User) -> list[dict[str, Any]]:
    fields = ("label", "arxiv_id", "tags", "note", "status", "remark")
    return [
        {
            "source": batch.source,
            "created_at": batch.created_at,
            "items": list(batch.items.order_by("position").values(*fields)),
            "unread": ImportUpload.objects.filter(batch=batch).values("text", "tags").first(),
        }
        for batch in user.imports.order_by("pk")
    ]


def _curation(user: User) -> list[dict[str, Any]]:
    return [
        {"at": entry.action_time, "action": str(entry)}
        for entry in LogEntry.objects.filter(user=user).order_by("pk")
    ]
