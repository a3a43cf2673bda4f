"""Report what fetching is doing, for the site's banner and the status page."""

from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db.models import Exists
from django.utils import timezone

from papers.fetching.lease import FETCH
from papers.models import FetchState, Lease


@dataclass(frozen=True)
class Activity:
    """What fetching is doing. `progress` and `fraction` (0 to 1) are set only while it runs.

    `error` is the last attempt's. `next_attempt` is None if none is planned.
    """

    running: bool = False
    progress: str = ""
    fraction: float | None = None
    error: str = ""
    unreachable: bool = False
    forbidden: bool = False
    next_attempt: datetime | None = None


def current_activity() -> Activity:
    """Return what fetching is doing, in one query. Filling the history does not count."""
    now = timezone.now()
    held = Lease.objects.filter(name=FETCH, expires_at__gt=now).exclude(holder="")
    state = FetchState.objects.annotate(running=Exists(held)).first()
    if state is None:
        return Activity(next_attempt=now if settings.ARXIV_FETCH else None)
    planned = max(filter(None, [now, state.next_attempt_at, state.paused_until]))
    running = state.running and not state.filling_history
    return Activity(
        running=running,
        progress=state.progress if running else "",
        fraction=state.fraction if running else None,
        error=state.error,
        unreachable=state.unreachable,
        forbidden=state.forbidden,
        next_attempt=planned if settings.ARXIV_FETCH and not state.forbidden else None,
    )
