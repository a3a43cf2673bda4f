"""Serve the API for a day's watched papers, and for the private feed's address."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.db.models import Max
from django.http import HttpRequest
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from accounts.lib.api import caller
from accounts.watching.feeds import find_feed, replace_feed
from accounts.watching.grouping import Group, group_papers
from accounts.watching.paper_index import PaperIndex
from accounts.watching.watchlists import load_watchlist
from papers.api.paging import CursorPaging
from papers.api.schemas import PaperOut, for_api
from papers.models import Paper

router = Router(tags=["Watches"])


class WatchedPaperOut(Schema):
    paper: PaperOut
    watch: int = Field(description="The id of the watch that it is shown under.")
    why: str


class FeedOut(Schema):
    url: str = Field(description="Whoever has it can read the feed, with no token.")


class WatchedPaging(CursorPaging):
    def load(self, rows: Any, start: int, stop: int) -> Sequence[object]:
        part: list[tuple[Group, int]] = rows[start:stop]
        papers = for_api(Paper.objects.all()).in_bulk([pk for _, pk in part])
        return [{"paper": papers[pk], "watch": g.watch.pk, "why": g.why(pk)} for g, pk in part]


@router.get("watched-papers", response=list[WatchedPaperOut])
@paginate(WatchedPaging)
def list_watched_papers(request: HttpRequest, day: date | None = None) -> list[tuple[Group, int]]:
    """What your front page shows for one listing day, by default the latest."""
    day = day or Paper.objects.aggregate(day=Max("listed_on"))["day"] or date.min
    watchlist = load_watchlist(caller(request))
    groups = group_papers(PaperIndex.of_days(day, day, only=watchlist), watchlist)
    return [(group, paper.pk) for group in groups for paper in group.papers]


@router.get("feed", response=FeedOut)
def get_feed_address(request: HttpRequest) -> FeedOut:
    """The private Atom feed of all that you watch."""
    return FeedOut(url=request.build_absolute_uri(find_feed(caller(request)).get_absolute_url()))


@router.post("feed/revoke", response=FeedOut)
def revoke_feed_address(request: HttpRequest) -> FeedOut:
    """Give the feed a new address. The old one stops working at once."""
    replace_feed(caller(request))
    return get_feed_address(request)
