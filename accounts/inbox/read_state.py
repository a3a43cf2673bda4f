"""Record which papers a reader has read, in one small row that forgets what is over a month old."""

import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext
from datetime import date
from typing import NamedTuple

import numpy as np
from django.db import transaction

from accounts.models import Inbox, User
from accounts.watching.month import current_month
from papers.lib.locks import lock
from papers.lib.sql import read_own
from papers.lib.writes import optional_write

GAP = np.dtype("<u4")


class Seen(NamedTuple):
    """The ids of the last change to a saved paper, and the last suggestion, that are done with."""

    change: int = 0
    suggestion: int = 0


NOTHING_SEEN = Seen()


def pack_ids(ids: Collection[int]) -> bytes:
    """Compress ids as the gaps between them, which takes under a byte each."""
    return zlib.compress(np.diff([0, *sorted(ids)]).astype(GAP).tobytes()) if ids else b""


def unpack_ids(packed: bytes | memoryview) -> set[int]:
    return set(np.frombuffer(zlib.decompress(packed), GAP).cumsum().tolist()) if packed else set()


def load_inbox(user: User) -> Inbox:
    return next(iter(read_own(Inbox, user.pk)), Inbox(user_id=user.pk))


def mark_read(user: User, paper_ids: Collection[int], *, optional: bool = False) -> None:
    """Mark papers read. An `optional` mark is dropped if the database cannot be written."""
    if _keep_recent(paper_ids) - unpack_ids(load_inbox(user).read):
        with optional_write() if optional else nullcontext(), _changing(user) as inbox:
            inbox.read = pack_ids(_keep_recent({*unpack_ids(inbox.read), *paper_ids}))


def mark_done(
    user: User,
    paper_ids: Collection[int],
    seen: Seen = NOTHING_SEEN,
    *,
    emptied_on: date | None = None,
) -> None:
    """Mark papers read and news seen, as one step that `undo_done` takes back."""
    with _changing(user) as inbox:
        read = unpack_ids(inbox.read)
        marked = _keep_recent(paper_ids) - read
        emptied_on = max(filter(None, [emptied_on, inbox.emptied_on]), default=None)
        before = Seen(inbox.seen_change, inbox.seen_suggestion)
        seen = Seen(*map(max, seen, before))
        if not marked and seen == before and emptied_on == inbox.emptied_on:
            return  # A second press must leave the first to be undone.
        inbox.read, inbox.last_marked = pack_ids(_keep_recent(read) | marked), pack_ids(marked)
        inbox.emptied_on_before, inbox.emptied_on = inbox.emptied_on, emptied_on
        inbox.seen_change_before, inbox.seen_suggestion_before = before
        inbox.seen_change, inbox.seen_suggestion = seen


def undo_done(user: User) -> None:
    with _changing(user) as inbox:
        inbox.read = pack_ids(unpack_ids(inbox.read) - unpack_ids(inbox.last_marked))
        inbox.last_marked = b""
        inbox.emptied_on, inbox.seen_change = inbox.emptied_on_before, inbox.seen_change_before
        inbox.seen_suggestion = inbox.seen_suggestion_before
        user.inbox_snapshots.update(fingerprint="")  # They lack the papers that are unread again.


def can_undo(inbox: Inbox) -> bool:
    return (
        bool(inbox.last_marked)
        or inbox.seen_change != inbox.seen_change_before
        or inbox.seen_suggestion != inbox.seen_suggestion_before
    )


@contextmanager
def _changing(user: User) -> Iterator[Inbox]:
    with transaction.atomic():
        lock(user)
        inbox = load_inbox(user)
        yield inbox
        inbox.save()


def _keep_recent(paper_ids: Collection[int]) -> set[int]:
    month = current_month()
    return {pk for pk in paper_ids if month and pk >= month.lowest_id}
