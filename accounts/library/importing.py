"""Import references. Stored papers are saved at once, and a periodic task fetches the rest."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID, uuid5

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from accounts.library.matching import match_references
from accounts.library.references import Reference
from accounts.library.saving import MAX_NOTE_LENGTH, MAX_PAPERS, Addition, add_papers, clean_text
from accounts.models import ImportItem, ImportUpload, LibraryImport, User
from papers.fetching.errors import ArxivError
from papers.fetching.lookup import fetch_paper
from papers.lib.locks import lock, locked
from papers.models import Paper

MAX_REFERENCES = 2_000  # To papers that we do not hold.
MAX_LISTED = 5_000  # Entries without an id. Any more are only counted.
MAX_IMPORTS_A_DAY = 100
MAX_FETCHES_A_DAY = 2_000
MAX_ATTEMPTS = 5  # With waits of 1, 4, 16 and 64 minutes between them.
KEPT_FOR = timedelta(days=30)
SWEEP_SECONDS = 8

Status = ImportItem.Status


@dataclass(frozen=True)
class Progress:
    total: int
    saved: int
    already: int
    waiting: int
    is_reading: bool = False

    @property
    def done(self) -> int:
        return self.total - self.waiting

    @property
    def missed(self) -> int:
        return self.done - self.saved - self.already

    @property
    def minutes_left(self) -> int:
        return int(self.waiting * settings.ARXIV_DELAY // 60) + 1


def start_import(
    user: User,
    references: Sequence[Reference],
    source: str,
    tags: Sequence[str] = (),
    *,
    key: UUID | None = None,
) -> LibraryImport:
    """Import references, with `tags` on each. Over a limit, raise `ValidationError` instead.

    The same references and tags under the same `key` return the import that they already started.
    """
    matched = match_references(references)
    with transaction.atomic():
        batch, is_new = open_import(user, source, key, (references, tags))
        if is_new:
            add_references(batch, matched, tags)
    return batch


def open_import(
    user: User, source: str, key: UUID | None, content: object
) -> tuple[LibraryImport, bool]:
    """Return a form's import, and whether it is new. Call it in a transaction."""
    lock(user)
    fingerprint = uuid5(key, repr(content)) if key else None
    if fingerprint and (earlier := user.imports.filter(fingerprint=fingerprint).first()):
        return earlier, False
    if _imports_today(user).count() >= MAX_IMPORTS_A_DAY:
        raise ValidationError(f"You may start {MAX_IMPORTS_A_DAY} imports in 24 hours.")
    return user.imports.create(source=clean_text(source)[:100], fingerprint=fingerprint), True


def add_references(
    batch: LibraryImport, references: Sequence[Reference], tags: Sequence[str]
) -> None:
    """Save the papers that we hold, and queue the rest. Call it in a transaction."""
    named = [reference.arxiv_id for reference in references if reference.arxiv_id]
    if len(named) > MAX_PAPERS:
        raise ValidationError(
            f"An import takes {MAX_PAPERS:,} papers, and this has {len(named):,}."
        )
    held = Paper.objects.only("arxiv_id", "hidden").in_bulk(named, field_name="arxiv_id")
    if len(named) - len(held) > MAX_REFERENCES:
        raise ValidationError(
            f"An import takes {MAX_REFERENCES:,} references to arXiv papers that we do not hold. "
            "Split this one up."
        )
    items = _build_items(batch, references, tags)
    _add_to_library(batch.user, [item for item in items if item.arxiv_id in held], held)
    for item in items:
        if not item.arxiv_id or item.arxiv_id in held:
            continue
        if settings.ARXIV_FETCH:
            item.status, item.due_at = Status.WAITING, timezone.now()
        else:
            item.status = Status.FAILED
            item.remark = "We do not hold it, and this site is set not to fetch from arXiv."
    ImportItem.objects.bulk_create(items, batch_size=500)
    batch.unlisted = len(references) - len(items)
    batch.save(update_fields=["unlisted"])
    _check_fetches(batch.user)


def measure_progress(batch: LibraryImport) -> Progress:
    """Count an import's references by status. A file that is still to be read counts as one."""
    counts = Counter(dict(batch.items.values_list("status").annotate(Count("pk"))))
    unread = ImportUpload.objects.filter(batch=batch).count()
    return Progress(
        total=counts.total() + batch.unlisted + unread,
        saved=counts[Status.SAVED],
        already=counts[Status.ALREADY],
        waiting=counts[Status.WAITING] + unread,
        is_reading=bool(unread),
    )


def list_problems(batch: LibraryImport) -> QuerySet[ImportItem]:
    """List the items that were not imported, or not whole, or whose fetch has failed so far."""
    untroubled = Q(status__in=[Status.SAVED, Status.ALREADY, Status.WAITING], remark="")
    return batch.items.exclude(untroubled).order_by("position")


def stop_import(batch: LibraryImport) -> None:
    remark = "You stopped the import first."
    refuse_upload(batch, remark)
    batch.items.filter(status=Status.WAITING).update(
        status=Status.FAILED, remark=remark, due_at=None, tags=[], note=""
    )


@transaction.atomic
def refuse_upload(batch: LibraryImport, reason: str) -> None:
    """Drop an import's unread file, if it has one, and report that as its one problem."""
    if ImportUpload.objects.filter(batch=batch).only("pk").delete()[0]:
        batch.items.create(position=0, label="The whole file", status=Status.FAILED, remark=reason)


def continue_imports() -> None:
    """Fetch waiting papers for a few seconds. Any number of these may run at once."""
    if (old := LibraryImport.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)).exists():
        old.exclude(items__status=Status.WAITING).delete()
    deadline = time.monotonic() + SWEEP_SECONDS
    while settings.ARXIV_FETCH and time.monotonic() < deadline and (item := _claim_next()):
        try:
            paper = fetch_paper(item.arxiv_id)
        except ArxivError as error:
            status = Status.WAITING if item.attempts < MAX_ATTEMPTS else Status.FAILED
            _waiting().filter(pk=item.pk).update(status=status, remark=str(error))
            return  # The next would most likely fail in the same way.
        _finish(item, paper)


def _waiting() -> QuerySet[ImportItem]:
    return ImportItem.objects.filter(status=Status.WAITING)


def _claim_next() -> ImportItem | None:
    """Claim a due item by setting the time of its retry, so that a crash only delays it."""
    due = _waiting().filter(due_at__lte=timezone.now())
    # By position, so that a short import does not wait behind a long one.
    while item := due.select_related("batch__user").order_by("position", "pk").first():
        retry_at = timezone.now() + timedelta(minutes=4 ** min(item.attempts, MAX_ATTEMPTS))
        if due.filter(pk=item.pk).update(attempts=F("attempts") + 1, due_at=retry_at):
            item.attempts += 1
            return item
    return None


@transaction.atomic
def _finish(item: ImportItem, paper: Paper | None) -> None:
    if not locked(_waiting().filter(pk=item.pk)).exists():
        return  # It was stopped, or its owner left, during the fetch.
    if paper is None:
        item.status, item.remark = Status.NOT_FOUND, "arXiv has no paper with that id."
    else:
        _add_to_library(item.batch.user, [item], {item.arxiv_id: paper})
    item.save(update_fields=["status", "remark", "tags", "note"])


def _add_to_library(user: User, items: Sequence[ImportItem], papers: Mapping[str, Paper]) -> None:
    """Put the items' papers in the library, and note on each item how that went."""
    shown = []
    for item in items:
        if papers[item.arxiv_id].hidden:
            item.status, item.remark = Status.NOT_FOUND, "This site does not show that paper."
        else:
            shown.append(item)
    additions = [Addition(papers[item.arxiv_id].pk, item.tags, item.note) for item in shown]
    for item, outcome in zip(shown, add_papers(user, additions), strict=True):
        kept = Status.SAVED if outcome.is_new else Status.ALREADY
        item.status = kept if outcome.is_saved else Status.FAILED
        # The library has the tags and note now, and removing them there must leave no copy.
        item.remark, item.tags, item.note = outcome.remark, [], ""


def _build_items(
    batch: LibraryImport, references: Sequence[Reference], tags: Sequence[str]
) -> list[ImportItem]:
    """Build an item for each reference with an id, and for the first `MAX_LISTED` without."""
    numbered = list(enumerate(references, start=1))
    others = [(n, reference) for n, reference in numbered if not reference.arxiv_id]
    others.sort(key=lambda pair: not pair[1].problem)  # Real problems are the last to be cut.
    items = [
        ImportItem(position=n, label=reference.label, remark=reference.problem)
        for n, reference in others[:MAX_LISTED]
    ] + [
        ImportItem(
            position=n,
            label=reference.label,
            arxiv_id=reference.arxiv_id,
            tags=[*tags, *reference.tags],
            note=reference.note[: MAX_NOTE_LENGTH + 1],  # One more, so that the cut is reported.
        )
        for n, reference in numbered
        if reference.arxiv_id
    ]
    for item in items:
        item.batch, item.status = batch, Status.NO_ID
    return items


def _imports_today(user: User) -> QuerySet[LibraryImport]:
    return user.imports.filter(created_at__gt=timezone.now() - timedelta(days=1))


def _check_fetches(user: User) -> None:
    fetches = ImportItem.objects.filter(
        batch__in=_imports_today(user), due_at__isnull=False
    ).count()
    if fetches > MAX_FETCHES_A_DAY:
        raise ValidationError(
            f"We fetch {MAX_FETCHES_A_DAY:,} papers from arXiv for a reader in 24 hours, and this "
            f"would make {fetches:,}. Import fewer, or try again tomorrow."
        )
