"""Paging back through a reader's own papers, a bounded number at a time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from accounts.watching.grouping import Group, match_watches, share_out
from accounts.watching.paper_index import Listed, PaperIndex, shared_index
from accounts.watching.watchlists import Watchlist
from papers.arxiv.calendar import DAY
from papers.models import Paper

# A group of up to this many papers is shown whole, while there is room.
SMALL = 25
# Each group shows this many papers, unless the page is over its size by `MOST_EXTRA`.
LEAST_SHARE = 3
MOST_EXTRA = 25
# A page takes in no further day once it has this many papers.
ENOUGH = 20
# Calendar days to look through in turn: a busy watchlist needs just the first span.
SPANS = (1, 6, 28)


@dataclass
class Part:
    """As much of a group as fits on the page."""

    group: Group
    start: int
    listed: list[Listed]
    papers: list[Paper] = field(default_factory=list)
    notes: dict[int, str] = field(default_factory=dict)

    @property
    def end(self) -> int:
        return self.start + len(self.listed)

    @property
    def rest(self) -> int:
        return max(len(self.group.papers) - self.end, 0)


@dataclass
class Day:
    day: date
    groups: list[Group]
    muted: int
    parts: list[Part] = field(default_factory=list)
    new: int = 0
    ends_the_news: bool = False

    @property
    def total(self) -> int:
        return sum(len(group.papers) for group in self.groups)


@dataclass(frozen=True)
class Page:
    days: list[Day]
    first: date | None  # The span that it covers. Empty if the site has no papers so far back.
    last: date | None
    older: date | None
    newer: date | None


def read_page(watchlist: Watchlist, until: date, *, size: int, new_since: datetime) -> Page:
    """The newest days, up to `until`, that have anything for the reader."""
    last, newer = _latest_day(until), _day_after(until)
    days, first = _look_back(watchlist, last, is_newest=newer is None) if last else ([], None)
    room = size
    for day in days:
        day.parts = _fit(day.groups, max(room, size // 2))
        room -= sum(len(part.listed) for part in day.parts)
    older = _day_before(first) if first else None
    _fill(days, new_since)
    _draw_line(days, older, new_since)
    return Page(days, first, last, older, newer)


def read_group(
    watchlist: Watchlist, day: date, watch_id: int, *, skip: int, size: int, new_since: datetime
) -> Page:
    """More of one watch's papers on one day."""
    days = _read_days(PaperIndex.of_days(day, day, only=watchlist), watchlist)
    for found in days:
        groups = [group for group in found.groups if group.watch.pk == watch_id]
        found.parts = [Part(group, skip, group.papers[skip : skip + size]) for group in groups]
    days = [found for found in days if any(part.listed for part in found.parts)]
    _fill(days, new_since)
    return Page(days, day, day, None, None)


def _look_back(watchlist: Watchlist, last: date, *, is_newest: bool) -> tuple[list[Day], date]:
    """Enough days with papers, newest first, and the earliest day that was looked at."""
    days: list[Day] = []
    first = last + DAY
    for span in SPANS:
        first, last = first - span * DAY, first - DAY
        # Nearly every reader starts from the newest day.
        is_shared = is_newest and first == last
        index = shared_index(last) if is_shared else PaperIndex.of_days(first, last, only=watchlist)
        for day in _read_days(index, watchlist):
            days.append(day)
            if sum(day.total for day in days) >= ENOUGH:
                return days, day.day
    return days, first


def _read_days(index: PaperIndex, watchlist: Watchlist) -> list[Day]:
    matches = match_watches(index, watchlist)
    ids_by_day = defaultdict(set)
    for pk in index.papers.keys() & index.find_watched(watchlist):
        ids_by_day[index.papers[pk].listed_on].add(pk)
    days = []
    for day, ids in sorted(ids_by_day.items(), reverse=True):
        groups = share_out(index, matches, ids)
        # What the watches match but no group has was muted.
        days.append(Day(day, groups, len(ids) - sum(len(group.papers) for group in groups)))
    return days


def _fit(groups: Sequence[Group], room: int) -> list[Part]:
    """Show small groups whole, and let the large ones share the room that is left."""
    parts = []
    for position, group in enumerate(groups):
        later = len(groups) - position - 1
        if room <= -MOST_EXTRA:
            share = 0  # It gets only a heading, and a link to its papers.
        elif len(group.papers) <= min(SMALL, room - later * LEAST_SHARE):
            share = len(group.papers)
        else:
            share = max(room // (later + 1), LEAST_SHARE)
        parts.append(Part(group, 0, group.papers[:share]))
        room -= len(parts[-1].listed)
    return parts


def _fill(days: Sequence[Day], new_since: datetime) -> None:
    """Load the papers that are shown, and write the note under each."""

    def is_new(paper: Listed) -> bool:
        return paper.arrived_at is not None and paper.arrived_at > new_since

    shown = [paper.pk for day in days for part in day.parts for paper in part.listed]
    papers = Paper.objects.for_cards().in_bulk(shown)
    for day in days:
        day.new = sum(is_new(paper) for group in day.groups for paper in group.papers)
        for part in day.parts:
            for paper in part.listed:
                late = "New" if day.new < day.total and is_new(paper) else ""
                why = part.group.why(paper.pk, obvious=False)
                part.notes[paper.pk] = " · ".join(filter(None, [late, why]))
                part.papers.append(papers[paper.pk])


def _draw_line(days: Sequence[Day], older: date | None, new_since: datetime) -> None:
    for day, following in zip(days, [*days[1:], None], strict=False):
        if not day.new:
            return
        if following:
            day.ends_the_news = not following.new
        elif older:
            news = Paper.objects.filter(listed_on=older, arrived_at__gt=new_since)
            day.ends_the_news = not news.exists()
        else:
            day.ends_the_news = True


def _latest_day(until: date) -> date | None:
    days = Paper.objects.filter(listed_on__lte=until).values_list("listed_on", flat=True)
    return days.order_by("-listed_on").first()


def _day_before(day: date) -> date | None:
    return _latest_day(day - DAY)


def _day_after(day: date) -> date | None:
    if day == date.max:
        return None
    days = Paper.objects.filter(listed_on__gt=day).values_list("listed_on", flat=True)
    return days.order_by("listed_on").first()
