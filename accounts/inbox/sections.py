"""Lay a snapshot out as a page: the top picks, then as much of each watch as fits."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from accounts.inbox.entries import MUTED, Entry
from accounts.inbox.snapshots import ReaderInbox, Snapshot
from accounts.watching.watchlists import title_of
from papers.catalogue.taxonomy import current_taxonomy

ROWS = 30  # Shared by all the watches on the first page.
LEAST_ROWS = 3
MORE_ROWS = 100
PICKS, ALL = "picks", "all"


@dataclass
class Section:
    key: str  # `PICKS`, or a watch's id.
    title: str
    entries: Sequence[Entry]
    start: int = 0
    stop: int = 0
    picked: int = 0  # How many of its watch's papers are among the picks instead.
    unread: int = 0
    html: str = ""

    @property
    def shown(self) -> Sequence[Entry]:
        return self.entries[self.start : self.stop]

    @property
    def rest(self) -> int:
        return max(len(self.entries) - self.stop, 0)


def group_entries(snapshot: Snapshot) -> dict[str, list[Entry]]:
    """Group a snapshot's entries by section: the picks, and then from the smallest up."""
    grouped = defaultdict(list)
    for entry in snapshot.entries:
        grouped[PICKS if entry.is_pick else str(entry.watch_id)].append(entry)
    return dict(sorted(grouped.items(), key=lambda group: (group[0] != PICKS, len(group[1]))))


def find_section_below(snapshot: Snapshot, key: str) -> str | None:
    """Return the key of the section that follows one, if any does."""
    return dict(pairwise(k for k in group_entries(snapshot) if k != str(MUTED))).get(key)


def lay_out(
    reader: ReaderInbox, snapshot: Snapshot, *, with_muted: bool, opened: Mapping[str, int]
) -> list[Section]:
    """Show the picks whole, and the watches from the smallest up, each with a share of the rows.

    `opened` has the number of rows in each section of which the reader had asked for more.
    """
    grouped = group_entries(snapshot)
    picks, muted = grouped.pop(PICKS, []), grouped.pop(str(MUTED), [])
    picked = Counter(entry.watch_id for entry in picks)
    sections, room = [Section(PICKS, "Top picks", picks, stop=len(picks))], ROWS
    for at, (key, entries) in enumerate(grouped.items()):
        share = max(room // (len(grouped) - at), LEAST_ROWS) if room > 0 else 0
        title = _find_title(reader, int(key))
        sections.append(Section(key, title, entries, stop=share, picked=picked[int(key)]))
        room -= len(sections[-1].shown)
    if with_muted:
        sections.append(Section(str(MUTED), "Muted", muted, stop=ROWS))
    for section in sections:
        section.stop = max(section.stop, opened.get(section.key, 0))
        section.unread = _count_unread(reader, section.entries)
    return [section for section in sections if section.entries]


def lay_out_watch(
    reader: ReaderInbox, snapshot: Snapshot, watch_id: int, skip: int
) -> list[Section]:
    """Show more of one watch's papers, of which those among the picks are the first."""
    entries = [entry for entry in snapshot.entries if entry.watch_id == watch_id]
    title = _find_title(reader, watch_id)
    section = Section(str(watch_id), title, entries, skip, skip + MORE_ROWS)
    section.unread = _count_unread(reader, entries)
    return [section] if section.shown else []


def count_by_day(entries: Sequence[Entry]) -> list[tuple[date, int]]:
    """Count entries by listing day, the newest first."""
    counts = Counter(entry.day for entry in entries)
    return [(date.fromisoformat(day), counts[day]) for day in sorted(counts, reverse=True)]


def _count_unread(reader: ReaderInbox, entries: Sequence[Entry]) -> int:
    return sum(entry.paper_id not in reader.read for entry in entries)


def _find_title(reader: ReaderInbox, watch_id: int) -> str:
    for watch in reader.watchlist.watches:
        if watch.pk == watch_id:
            return title_of(watch, current_taxonomy())
    return "Muted" if watch_id == MUTED else "No longer watched"
