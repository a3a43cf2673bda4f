"""Keep the lists that a reader was shown, so that none changes while they work through it.

The newest snapshot also spares a second ranking: while nothing that it depends on has changed,
a new list is the old one without the papers that were read since.
"""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

from django.db.models import Q
from django.utils import timezone

from accounts.inbox import read_state
from accounts.inbox.entries import MUTED, Entry, choose_picks, collect_day, collect_unread
from accounts.inbox.read_state import NOTHING_SEEN, Seen
from accounts.models import InboxSnapshot, User, Visit
from accounts.watching.month import current_month
from accounts.watching.watchlists import list_watched_taggings, load_watchlist
from papers.display.paging import listing_versions
from papers.lib.responses import digest
from papers.lib.sql import read_column
from papers.lib.writes import optional_write

KEPT_EACH = 6
KEPT_FOR = timedelta(days=2)


@dataclass(frozen=True)
class Snapshot:
    entries: list[Entry]
    latest_listing: date
    day: date | None = None  # None for all that was unread.
    fingerprint: str = ""
    pk: int | None = None  # None if it is not stored, as on a full disk.

    @cached_property
    def unmuted(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.watch_id != MUTED]


class ReaderInbox:
    """One reader's watchlist, read state and snapshots, each loaded once for a request."""

    def __init__(self, user: User) -> None:
        self.user = user
        self.watchlist = load_watchlist(user)
        self.inbox = read_state.load_inbox(user)
        self.month = current_month()

    @cached_property
    def saved(self) -> set[int]:
        return self.user.read_saved_ids()

    @cached_property
    def dismissed(self) -> set[int]:
        sql = "SELECT paper_id FROM accounts_dismissal WHERE user_id = %s"
        return set(read_column(sql, self.user.pk))

    @cached_property
    def read(self) -> set[int]:
        return read_state.unpack_ids(self.inbox.read) | self.saved | self.dismissed

    def keep_unread(self, snapshot: Snapshot) -> list[Entry]:
        return [entry for entry in snapshot.unmuted if entry.paper_id not in self.read]

    def find_snapshot(self, pk: int | None) -> Snapshot | None:
        row = self.user.inbox_snapshots.filter(pk=pk).first() if pk else None
        return _load(row) if row else None

    def list_unread(self) -> Snapshot:
        """Return the unread papers as they stand, best first."""
        if self.month is None:
            return Snapshot([], date.min)
        fingerprint = self._fingerprint()
        if earlier := self._find_ranked(fingerprint):
            entries = [entry for entry in earlier.entries if entry.paper_id not in self.read]
        else:
            entries = collect_unread(self.user, self.watchlist, self.month, self.inbox, self.read)
            # So that a paper stays read if it leaves the library.
            read_state.mark_read(self.user, self.saved, optional=True)
        entries = choose_picks(entries)
        if earlier and entries == earlier.entries:
            return earlier
        return self._store(Snapshot(entries, self.month.last, None, fingerprint))

    def list_day(self, day: date) -> Snapshot:
        """Return one day's papers, read or not, best first."""
        if self.month is None:
            return Snapshot([], date.min, day)
        entries = choose_picks(collect_day(self.user, self.watchlist, self.month, day))
        return self._store(Snapshot(entries, self.month.last, day))

    def finish(
        self, snapshot: Snapshot, entries: Sequence[Entry], seen: Seen = NOTHING_SEEN
    ) -> Snapshot | None:
        """Mark some of a list's entries read, and return the rest if any of them is unread."""
        done = {entry.paper_id for entry in entries}
        rest = replace(snapshot, entries=[e for e in snapshot.entries if e.paper_id not in done])
        if self.keep_unread(rest):
            read_state.mark_done(self.user, done, seen)
            return self._store(rest)
        read_state.mark_done(
            self.user,
            [entry.paper_id for entry in snapshot.entries],
            seen,
            emptied_on=None if snapshot.day else snapshot.latest_listing,
        )
        return None

    def _fingerprint(self) -> str:
        """Return a hash of all that the ranking depends on, but for what has been read."""
        taggings = list_watched_taggings(self.user, self.watchlist)
        judged = sorted(self.saved), sorted(self.dismissed), taggings
        watched = self.watchlist.fingerprint
        return digest((listing_versions(), watched, judged, self.inbox.emptied_on))

    def _find_ranked(self, fingerprint: str) -> Snapshot | None:
        row = self.user.inbox_snapshots.filter(fingerprint=fingerprint).order_by("pk").last()
        return _load(row) if row else None

    def _store(self, snapshot: Snapshot) -> Snapshot:
        now, own = timezone.now(), self.user.inbox_snapshots
        packed = zlib.compress(json.dumps(snapshot.entries).encode())
        with optional_write():
            spare = list(own.order_by("-pk").values_list("pk", flat=True)[KEPT_EACH - 1 :])
            row = own.create(
                day=snapshot.day,
                latest_listing=snapshot.latest_listing,
                fingerprint=snapshot.fingerprint,
                entries=packed,
            )
            InboxSnapshot.objects.filter(
                Q(pk__in=spare) | Q(created_at__lt=now - KEPT_FOR)
            ).delete()
            Visit.objects.update_or_create(user=self.user, defaults={"seen_at": now})
            return replace(snapshot, pk=row.pk)
        return replace(snapshot, pk=None)


def _load(row: InboxSnapshot) -> Snapshot:
    entries = list(map(Entry._make, json.loads(zlib.decompress(row.entries))))
    return Snapshot(entries, row.latest_listing, row.day, row.fingerprint, row.pk)
