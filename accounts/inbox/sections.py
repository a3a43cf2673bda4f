"""Lay a snapshot out as a page: the top picks, then as much of each watch as fits."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from accounts.inbox.entries import MUTED, Entry
from accounts.inbox.snapshots import ReaderInbox, Snapshot
from accounts.recommending.suggestions import load_titles
from accounts.watching.watchlists import title_of
from papers.catalogue.taxonomy import current_taxonomy
from papers.display.cards import SharedParts, build_cards
from papers.models import Paper

ROWS = 40  # Shared by all the watches on the first page.
LEAST_ROWS = 3
MORE_ROWS = 100
PICKS, ALL = "picks", "all"


class Row(NamedTuple):
    paper: Paper
    shared: SharedParts
    like: Paper | None
    reasons: list[str]
    is_read: bool
    is_dismissed: bool


@dataclass
class Section:
    key: str  # `PICKS`, or a watch's id.
    title: str
    entries: Sequence[Entry]
    start: int = 0
    stop: int = 0
    picked: int = 0  # How many of its watch's papers are among the picks instead.
    rows: list[Row] = field(default_factory=list)

    @property
    def shown(self) -> Sequence[Entry]:
        return self.entries[self.start : self.stop]

    @property
    def rest(self) -> int:
        return max(len(self.entries) - self.stop, 0)


def group_entries(snapshot: Snapshot) -> dict[str, list[Entry]]:
    """Group a snapshot's entries by the key of the section that shows them."""
    grouped = defaultdict(list)
    for entry in snapshot.entries:
        grouped[PICKS if entry.is_pick else str(entry.watch_id)].append(entry)
    return grouped


def lay_out(reader: ReaderInbox, snapshot: Snapshot, *, with_muted: bool) -> list[Section]:
    """Show the picks whole, and the watches from the smallest up, each with a share of the rows."""
    grouped = group_entries(snapshot)
    picks, muted = grouped.pop(PICKS, []), grouped.pop(str(MUTED), [])
    picked = Counter(entry.watch_id for entry in picks)
    groups = sorted(grouped.items(), key=lambda group: len(group[1]))
    sections, room = [Section(PICKS, "Top picks", picks, stop=len(picks))], ROWS
    for at, (key, entries) in enumerate(groups):
        share = max(room // (len(groups) - at), LEAST_ROWS) if room > 0 else 0
        title = _find_title(reader, int(key))
        sections.append(Section(key, title, entries, stop=share, picked=picked[int(key)]))
        room -= len(sections[-1].shown)
    if with_muted:
        sections.append(Section(str(MUTED), "Muted", muted, stop=ROWS))
    return [section for section in sections if section.entries]


def lay_out_watch(
    reader: ReaderInbox, snapshot: Snapshot, watch_id: int, skip: int
) -> list[Section]:
    """Show more of one watch's papers, of which those among the picks are the first."""
    entries = [entry for entry in snapshot.entries if entry.watch_id == watch_id]
    title = _find_title(reader, watch_id)
    section = Section(str(watch_id), title, entries, skip, skip + MORE_ROWS)
    return [section] if section.shown else []


def load_rows(reader: ReaderInbox, sections: Sequence[Section], *, highlights: bool) -> None:
    """Load the cards of all that the sections show, in a fixed number of queries."""
    shown = [entry for section in sections for entry in section.shown]
    papers = Paper.objects.visible().for_cards().in_bulk([entry.paper_id for entry in shown])
    saved = load_titles(entry.like_id for entry in shown if entry.is_pick)
    within = reader.watchlist.own_categories(current_taxonomy())
    cards = build_cards(list(papers.values()), within=within, highlights=highlights)
    parts = {card.paper.pk: card.shared for card in cards}
    for section in sections:
        section.rows = [
            Row(
                papers[pk],
                parts[pk],
                saved.get(entry.like_id) if entry.is_pick else None,
                _choose_reasons(entry, section),
                is_read=pk in reader.read,
                is_dismissed=pk in reader.dismissed,
            )
            for entry in section.shown
            if (pk := entry.paper_id) in papers
        ]


def count_by_day(entries: Sequence[Entry]) -> list[tuple[date, int]]:
    """Count entries by listing day, the newest first."""
    counts = Counter(entry.day for entry in entries)
    return [(date.fromisoformat(day), counts[day]) for day in sorted(counts, reverse=True)]


def _choose_reasons(entry: Entry, section: Section) -> list[str]:
    """Leave out what the section's heading, or a better reason, makes needless."""
    if section.key == PICKS:
        telling = [reason for reason in entry.reasons if not reason.startswith("In ")]
        return telling if telling or entry.like_id else list(entry.reasons)
    obvious = ("In ", f"Mentions {section.title}")
    return [reason for reason in entry.reasons if not reason.startswith(obvious)]


def _find_title(reader: ReaderInbox, watch_id: int) -> str:
    for watch in reader.watchlist.watches:
        if watch.pk == watch_id:
            return title_of(watch, current_taxonomy())
    return "Muted" if watch_id == MUTED else "No longer watched"
