"""Typeset again the stored papers that an older version of the typesetter set."""

import re
import time
from collections.abc import Callable
from threading import Event

from django.db.models import QuerySet

from papers import typesetting
from papers.models import Paper
from papers.storing.derived import SourceText, typeset_source
from papers.storing.ingest import retypeset

BATCH = 100
TURN_SECONDS = 3
REDO = 0  # In place of a typesetter's version: store the paper again, even if it looks the same.

_MARKUP = re.compile(r"""[\\${}^_"]""")


def outdated_papers() -> QuerySet[Paper]:
    return Paper.objects.filter(typesetter__lt=typesetting.VERSION)


def outdate_all() -> None:
    """Mark every paper to be typeset again. The mark is stored, so the work can be resumed."""
    ids = Paper.objects.order_by("pk").values_list("pk", flat=True)
    after = 0
    while batch := list(ids.filter(pk__gt=after)[:BATCH]):
        Paper.objects.filter(pk__in=batch).update(typesetter=REDO)
        after = batch[-1]


def retypeset_outdated(progress: Callable[[int], None] = lambda papers: None) -> int:
    """Typeset every outdated paper, and return how many there were. It is safe to interrupt."""
    done = 0
    while count := _retypeset_batch():
        done += count
        progress(done)
    return done


def retypeset_for_a_turn(stop: Event) -> None:
    """Typeset outdated papers for a few seconds, and then leave the worker to other tasks."""
    deadline = time.monotonic() + TURN_SECONDS
    while not stop.is_set() and _retypeset_batch() and time.monotonic() < deadline:
        pass


def _retypeset_batch() -> int:
    """Bring the newest outdated papers up to date, and return how many.

    Most come out as they were. Those are only marked, which spares the search index and the caches.
    """
    papers = list(outdated_papers().order_by("-typesetter", "-listed_on")[:BATCH])
    if changed := [paper.pk for paper in papers if _may_change(paper)]:
        retypeset(changed)
    if papers:
        unchanged = outdated_papers().filter(pk__in=[paper.pk for paper in papers])
        unchanged.update(typesetter=typesetting.VERSION)
    return len(papers)


def _may_change(paper: Paper) -> bool:
    if paper.typesetter == REDO or _MARKUP.search(paper.authors):  # Names are typeset too.
        return True
    return [(part.html, part.text) for part in typeset_source(SourceText.of(paper))] != [
        (paper.title_html, paper.title_text),
        (paper.abstract_html, paper.abstract_text),
        (paper.comments_html, paper.comments_text),
    ]
