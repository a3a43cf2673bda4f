"""Fitting a reader's papers into a mail of limited size."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from accounts.digests.entries import Detail, Entries, Piece
from accounts.watching.grouping import Group

# About what a section's heading and its link to the rest take, in bytes.
SECTION_SIZE = 780
# More titles than this never fit, so the others need not be loaded.
MOST_TITLES = 600


@dataclass
class Section:
    """As much of a group as fits."""

    group: Group
    pieces: list[Piece] = field(default_factory=list)

    @property
    def rest(self) -> int:
        return len(self.group.papers) - len(self.pieces)


def fit_sections(groups: Sequence[Group], entries: Entries, room: int) -> list[Section]:
    """Give up abstracts first, then authors and comments, then titles, each from the end."""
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

    if not any(section.rest for section in sections):
        _add_detail(sections, entries, room)
    return [section for section in sections if section.pieces]


def _add_detail(sections: Sequence[Section], entries: Entries, room: int) -> None:
    for detail in (Detail.BRIEF, Detail.FULL):
        for section in sections:
            for place, paper in enumerate(section.group.papers):
                piece = entries.render(paper.pk, detail, section.group.why(paper.pk, obvious=False))
                room -= piece.size - section.pieces[place].size
                if room < 0:
                    return
                section.pieces[place] = piece
