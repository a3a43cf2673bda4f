"""Queue the papers that readers ask for, so that no page waits on arXiv."""

from collections.abc import Callable
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from papers.fetching.errors import ArxivError
from papers.fetching.lookup import fetch_paper
from papers.models import PaperRequest

# How long a worker has to fetch a paper, and how long a failure is shown before a new try.
WAIT = timedelta(minutes=1)


def find_request(arxiv_id: str) -> PaperRequest | None:
    """Return the request for a paper, if it is waiting or has just failed."""
    forgotten = _due().exclude(failure="")
    return PaperRequest.objects.filter(arxiv_id=arxiv_id).exclude(pk__in=forgotten).first()


def request_paper(arxiv_id: str) -> PaperRequest:
    _due().exclude(failure="").delete()
    return PaperRequest.objects.get_or_create(arxiv_id=arxiv_id)[0]


def count_ahead(wanted: PaperRequest) -> int:
    return PaperRequest.objects.filter(failure="", pk__lt=wanted.pk).count()


def fetch_requested_papers(should_stop: Callable[[], bool] = lambda: False) -> None:
    """Fetch the waiting papers, oldest first. Safe to kill, and to run in two places at once."""
    waiting = _due().filter(failure="")
    while not should_stop() and (wanted := waiting.order_by("pk").first()):
        row = PaperRequest.objects.filter(pk=wanted.pk)
        if not row.filter(due_at=wanted.due_at).update(due_at=timezone.now() + WAIT):
            continue
        try:
            failure = "" if fetch_paper(wanted.arxiv_id) else "arXiv has no record of this id."
        except ArxivError as error:
            failure = str(error)
        if failure:
            row.update(failure=failure, due_at=timezone.now() + WAIT)
        else:
            row.delete()


def _due() -> QuerySet[PaperRequest]:
    now = timezone.now()
    set_by_a_wrong_clock = Q(due_at__gt=now + 10 * WAIT)
    return PaperRequest.objects.filter(Q(due_at__lte=now) | set_by_a_wrong_clock)
