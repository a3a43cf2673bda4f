"""Collect and rank the papers that Today lists: all that are unread, or all of one day."""

from collections.abc import Sequence, Set
from datetime import date, timedelta
from typing import NamedTuple

from accounts.models import Inbox, User, Watch
from accounts.recommending.ranking import ALL_OUTSIDE, FEW_OUTSIDE, count_picks, rank_watched
from accounts.recommending.tastes import NO_TASTE, Taste, load_taste
from accounts.watching.grouping import find_muted, match_watches, share_out
from accounts.watching.month import Month
from accounts.watching.paper_index import PaperIndex
from accounts.watching.watchlists import Watchlist
from papers.lib.writes import optional_write
from papers.models import Paper

# An emptied inbox still takes a paper of the week before that comes, or is cross-listed, late.
LOOK_BACK = timedelta(days=7)
# Days to look through, in turn, for the nearest that has papers. Most watchlists need the first.
SPANS = (4, 40, 4000)

# In place of a watch's id.
OUTSIDE, MUTED = 0, -1


class Entry(NamedTuple):
    """One paper's place in a list. Its fields are JSON's own types."""

    paper_id: int
    day: str
    watch_id: int
    reasons: Sequence[str] = ()
    like_id: int | None = None
    by_author: bool = False
    is_pick: bool = False


def collect_unread(
    user: User, watchlist: Watchlist, month: Month, inbox: Inbox, read: Set[int]
) -> list[Entry]:
    """Rank what each watch has brought since it was made, and very good matches from outside."""
    _start_watches(watchlist, month)
    starts = {watch.pk: watch.first_day or month.last for watch in watchlist.watches}
    first = max(min(starts.values(), default=month.last), month.first)
    if inbox.emptied_on:
        first = max(first, inbox.emptied_on - LOOK_BACK)
    index = PaperIndex.of_days(min(first, month.last), month.last, only=watchlist)
    watched = {
        pk
        for watch in watchlist.watches
        for pk in index.papers.keys() & index.find_within_scope(watch, watchlist)
        if pk not in read and index.papers[pk].listed_on >= starts[watch.pk]
    }
    taste = load_taste(user)
    outside: dict[int, date] = {}
    if taste.liked:
        days = {month.last, *(index.papers[pk].listed_on for pk in watched)}
        days = {day for day in days if day > (inbox.emptied_on or date.min)}
        unwanted = read | index.find_watched(watchlist) | find_muted(index, watchlist)
        rows = Paper.objects.filter(listed_on__in=days).values_list("pk", "listed_on")
        outside = {pk: day for pk, day in rows if pk not in unwanted}
    return _rank(index, watchlist, watched, taste, outside)


def collect_day(user: User, watchlist: Watchlist, month: Month, day: date) -> list[Entry]:
    """Rank all that the watches match on one day, read or not."""
    index = PaperIndex.of_days(day, day, only=watchlist)
    taste = load_taste(user) if day >= month.first else NO_TASTE
    return _rank(index, watchlist, set(index.papers), taste, {})


def choose_picks(entries: Sequence[Entry]) -> list[Entry]:
    """Make the first of some ranked entries top picks. One that is a pick already stays one."""
    count = count_picks(sum(entry.by_author for entry in entries))
    picks = [entry for entry in entries[:count] if entry.watch_id != MUTED]
    return [*(entry._replace(is_pick=True) for entry in picks), *entries[len(picks) :]]


def find_day_with_papers(watchlist: Watchlist, start: date, limit: date) -> date | None:
    """Return the nearest day to `start`, as far as `limit`, on which a watch matches a paper."""
    reach = (limit - start).days
    for span in SPANS:
        first, last = sorted([start, start + timedelta(days=max(-span, min(reach, span)))])
        papers = PaperIndex.of_days(first, last, only=watchlist).papers.values()
        if papers or span >= abs(reach):
            break
    return min((paper.listed_on for paper in papers), key=lambda d: abs(d - start), default=None)


def _start_watches(watchlist: Watchlist, month: Month) -> None:
    """Start, at the latest listing, the watches that were made before the site had an inbox."""
    if waiting := [watch.pk for watch in watchlist.watches if watch.first_day is None]:
        with optional_write():
            Watch.objects.filter(pk__in=waiting, first_day=None).update(first_day=month.last)


def _rank(
    index: PaperIndex,
    watchlist: Watchlist,
    watched: set[int],
    taste: Taste,
    outside: dict[int, date],
) -> list[Entry]:
    matches = match_watches(index, watchlist)
    groups = share_out(index, matches, watched)
    homes = {paper.pk: group.watch.pk for group in groups for paper in group.papers}
    papers = [index.papers[pk] for pk in homes]
    limits = FEW_OUTSIDE if watchlist.watches else ALL_OUTSIDE
    ranking = rank_watched(papers, matches, taste, outside=outside, outside_limits=limits)
    ranked = [
        Entry(
            paper_id=pk,
            day=(outside.get(pk) or index.papers[pk].listed_on).isoformat(),
            watch_id=homes.get(pk, OUTSIDE),
            reasons=ranking.list_reasons(pk),
            like_id=ranking.like.get(pk),
            by_author=pk in ranking.by_authors,
        )
        for pk in ranking.paper_ids
    ]
    # What a watch matches but no group has was muted.
    muted = [index.papers[pk] for pk in sorted(watched - homes.keys())]
    return ranked + [Entry(p.pk, p.listed_on.isoformat(), MUTED, ["Muted"]) for p in muted]
