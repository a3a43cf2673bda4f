"""Import a text: a short one at once, and a long one in the background."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.library import importing
from accounts.library.matching import match_references
from accounts.library.references import read_references
from accounts.models import ImportUpload, LibraryImport, User
from papers.lib.locks import lock

MAX_LENGTH_READ_AT_ONCE = 300_000
MAX_WAITING_UPLOADS = 3
MAX_ATTEMPTS = 3
RETRY_AFTER = timedelta(minutes=5)


def import_text(
    user: User, text: str, source: str, tags: Sequence[str] = (), *, key: UUID | None = None
) -> LibraryImport:
    """Start an import as `importing.start_import` does, without waiting for a long text."""
    if len(text) <= MAX_LENGTH_READ_AT_ONCE:
        return importing.start_import(user, read_references(text), source, tags, key=key)
    with transaction.atomic():
        batch, is_new = importing.open_import(user, source, key, (text, tags))
        if is_new:
            if ImportUpload.objects.filter(batch__user=user).count() >= MAX_WAITING_UPLOADS:
                raise ValidationError("We are still reading your last files. Wait a minute.")
            ImportUpload.objects.create(batch=batch, text=text, tags=list(tags))
    return batch


def read_next_upload() -> None:
    """Import the longest-waiting text. Its retry is scheduled first, in case of a crash."""
    due = ImportUpload.objects.filter(due_at__lte=timezone.now())
    pk = due.order_by("due_at").values_list("pk", flat=True).first()
    retry_at = timezone.now() + RETRY_AFTER
    if not pk or not due.filter(pk=pk).update(attempts=F("attempts") + 1, due_at=retry_at):
        return
    claimed = ImportUpload.objects.filter(pk=pk)
    if not (upload := claimed.select_related("batch__user").first()):
        return
    try:
        if upload.attempts > MAX_ATTEMPTS:
            raise ValidationError("We could not read this file. Try it in smaller parts.")
        references = match_references(read_references(upload.text))
        with transaction.atomic():
            lock(upload.batch.user)
            if claimed.only("pk").delete()[0]:  # Unless it was stopped while it was being read.
                importing.add_references(upload.batch, references, upload.tags)
    except ValidationError as error:
        importing.refuse_upload(upload.batch, error.messages[0])
