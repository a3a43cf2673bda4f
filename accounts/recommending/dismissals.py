"""Mark a paper "Not interested", or undo that."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Dismissal, User
from papers.lib.locks import lock
from papers.models import Paper

MAX_DISMISSALS = 50_000


@transaction.atomic
def dismiss_paper(user: User, paper: Paper) -> tuple[Dismissal, bool]:
    """Dismiss a paper, and return the dismissal and whether it is new."""
    lock(user)
    dismissal, is_new = user.dismissals.get_or_create(paper=paper)
    if is_new and user.dismissals.count() > MAX_DISMISSALS:
        raise ValidationError(
            f"You can mark {MAX_DISMISSALS:,} papers “Not interested”. Undo some first."
        )
    return dismissal, is_new


def restore_paper(user: User, paper: Paper) -> None:
    user.dismissals.filter(paper=paper).delete()


def list_dismissals(user: User) -> QuerySet[Dismissal]:
    """List a reader's dismissals, the latest first."""
    return user.dismissals.filter(paper__hidden=False).order_by("-id")


def export_dismissals(user: User) -> list[dict[str, Any]]:
    rows = user.dismissals.order_by("pk").values_list("paper__arxiv_id", "created_at")
    return [{"id": arxiv_id, "created_at": created_at} for arxiv_id, created_at in rows]
