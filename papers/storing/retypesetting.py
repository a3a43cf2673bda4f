"""Bringing stored papers up to date with the typesetter."""

from collections.abc import Callable

from django.db.models import QuerySet

from papers import typesetting
from papers.models import Paper
from papers.storing.ingest import BATCH, retypeset


def outdated_papers() -> QuerySet[Paper]:
    return Paper.objects.filter(typesetter__lt=typesetting.VERSION)


def outdate_all() -> None:
    """Have every paper typeset again. The mark is stored, so that work can be resumed too."""
    after = 0
    while batch := _next_batch(Paper.objects.all(), after):
        Paper.objects.filter(pk__in=batch).update(typesetter=0)
        after = batch[-1]


def retypeset_outdated(progress: Callable[[int], None] = lambda papers: None) -> int:
    """Return how many papers were behind. Each batch commits alone, so it is safe to interrupt."""
    after = done = 0
    while batch := _next_batch(outdated_papers(), after):
        retypeset(batch)
        after, done = batch[-1], done + len(batch)
        progress(done)
    return done


def _next_batch(papers: QuerySet[Paper], after: int) -> list[int]:
    return list(papers.filter(pk__gt=after).order_by("pk").values_list("pk", flat=True)[:BATCH])
