"""Fit a reader's papers into a mail of limited size."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from accounts.digests.entries import Detail, Entries, Piece
from accounts.watching.grouping import Group

# About what a section's heading, its line in the contents and its link to the rest take, in bytes.
SECTION_SIZE = 1000
# More titles than this never fit, so the others need not be loaded.
MOST_TITLES = 500


@dataclass
class Section:
    """As many of a group's titles as fit."""

    group: Group
    pieces: list[Piece] = field(default_factory=list)

    @property
    def rest(self) -> int:
        return len(self.group.papers) - len(self.pieces)


def fit_picks(picks: dict[int, str], entries: Entries, room: int) -> list[Piece]:
    """Give each pick in full. Only if the picks alone overflow do the last lose their abstracts."""
    entries.load(picks)
    pieces = [entries.render(pk, Detail.TITLE) for pk in picks]
    room -= sum(piece.size for piece in pieces)
    for place, (pk, why) in enumerate(picks.items()):
        full = entries.render(pk, Detail.FULL, why)
        if (growth := full.size - pieces[place].size) <= room:
            pieces[place], room = full, room - growth
    return pieces


def fit_sections(groups: Sequence[Group], entries: Entries, room: int) -> list[Section]:
    """Give titles until the room runs out. The last groups may get none, and are left out."""
    sections = [Section(group) for group in groups]
    # Groups take turns, so that small ones are shown whole and large ones share what is left.
    places = sorted(
        (place, number)
        for number, group in enumerate(groups)
        for place in range(min(len(group.papers), MOST_TITLES))
    )[:MOST_TITLES]
    entries.load([groups[number].papers[place].pk for place, number in places])
    for place, number in places:
        title = entries.render(groups[number].papers[place].pk, Detail.TITLE)
        room -= title.size + (0 if place else SECTION_SIZE)
        if room < 0:
            break
        sections[number].pieces.append(title)
    return [section for section in sections if section.pieces]
