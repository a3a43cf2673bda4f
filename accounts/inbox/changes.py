"""Find the changes to papers that readers had already saved."""

from datetime import datetime

from django.db.models import F, QuerySet

from accounts.models import User
from papers.models import PaperChange

MOST_UNSEEN = 100
SHOWN_FIELDS = ("kind", "version", "noticed_at", "detail", "removed", "added")
PAPER_FIELDS = ("paper__arxiv_id", "paper__title_html", "paper__title_text")


def list_changes(user: User) -> QuerySet[PaperChange]:
    """List the changes to one reader's saved papers, newest first."""
    saved = {"paper__saves__user": user, "paper__saves__saved_at__lt": F("noticed_at")}
    return PaperChange.objects.filter(paper__hidden=False, **saved).order_by("-id")


def list_unseen_changes(user: User, seen_change: int) -> list[PaperChange]:
    return list(_with_titles(list_changes(user).filter(pk__gt=seen_change))[:MOST_UNSEEN])


def list_changes_between(user: User, after: datetime, until: datetime) -> list[PaperChange]:
    return list(
        _with_titles(list_changes(user).filter(noticed_at__gt=after, noticed_at__lte=until))
    )


def _with_titles(changes: QuerySet[PaperChange]) -> QuerySet[PaperChange]:
    return changes.select_related("paper").only(*SHOWN_FIELDS, *PAPER_FIELDS)
