"""Show Today, which is a signed-in reader's front page, and their earlier days."""

import re
from datetime import date
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.urls import reverse

from accounts.inbox import sections
from accounts.inbox.changes import list_unseen_changes
from accounts.inbox.entries import MUTED, find_day_with_papers
from accounts.inbox.read_state import can_undo
from accounts.inbox.rows import render_rows
from accounts.inbox.snapshots import ReaderInbox, Snapshot
from papers.arxiv.calendar import DAY, previous_listing_day
from papers.display.view_choice import VIEWS, wants_titles
from papers.models import CacheVersion, PaperChange
from papers.views.listings import MAX_SKIP, next_listing_at
from papers.views.queries import DayField, read_query

FIRST_DAY = date(1991, 1, 1)  # Before arXiv began.
MAX_ID = 2**63 - 1


class TodayQuery(forms.Form):
    at = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    day = DayField(required=False)
    until = DayField(required=False)
    watch = forms.IntegerField(required=False, min_value=MUTED)
    skip = forms.IntegerField(required=False, min_value=0, max_value=MAX_SKIP)
    view = forms.ChoiceField(required=False, choices=[(view, view) for view in VIEWS])
    muted = forms.ChoiceField(required=False, choices=[("show", "show")])
    done = forms.IntegerField(required=False, min_value=0)
    # The keys of the section that "Done" marked, and of the one that was below it.
    marked = forms.SlugField(required=False, max_length=30)
    above = forms.SlugField(required=False, max_length=30)
    opened = forms.RegexField(r"\A(-?[0-9]+:[0-9]{1,3},?){1,10}\Z", required=False, max_length=300)

    def clean_opened(self) -> dict[str, int]:
        """Read "12:140,15:60" as the numbers of rows to show of two watches."""
        pairs = re.findall(r"(-?[0-9]+):([0-9]{1,3})", self.cleaned_data["opened"])
        return {key: int(rows) for key, rows in pairs}


def today(request: HttpRequest, reader: ReaderInbox) -> HttpResponse:
    query = read_query(TodayQuery(request.GET))
    snapshot = _choose_snapshot(reader, query)
    if query["watch"] is None:
        shown = sections.lay_out(
            reader, snapshot, with_muted=bool(query["muted"]), opened=query["opened"]
        )
    else:
        # In place of a snapshot that has expired, start again: that may repeat, but skips none.
        skip = query["skip"] if query["at"] in (None, snapshot.pk) else 0
        shown = sections.lay_out_watch(reader, snapshot, query["watch"], skip or 0)
    place = {"at": snapshot.pk, "day": snapshot.day, "muted": query["muted"]}
    here = reverse("front", query={name: value for name, value in place.items() if value})
    titles_only = wants_titles(request)
    render_rows(reader, shown, token=get_token(request), address=here, titles_only=titles_only)
    context = {
        "query": query,
        "titles_only": titles_only,
        "snapshot": snapshot,
        "shown": shown,
        "here": here,
        "place": QueryDict(urlsplit(here).query),
        "reader": reader,
        "can_undo": can_undo(reader.inbox),
        "content_version": CacheVersion.objects.recall(CacheVersion.CONTENT),
        "next_listing_at": next_listing_at(),
        **_count(reader, snapshot),
    }
    if query["watch"] is None and snapshot.day:
        context |= _find_neighbours(reader, snapshot.day)
    elif query["watch"] is None and reader.saved:
        changes = list_unseen_changes(reader.user, reader.inbox.seen_change)
        context["latest_change"] = changes[0].pk if changes else None
        context["changes"] = sorted(changes, key=lambda c: c.kind != PaperChange.Kind.WITHDRAWN)
    return render(request, "accounts/inbox/today.html", context)


def _choose_snapshot(reader: ReaderInbox, query: dict[str, Any]) -> Snapshot:
    """Return the list that the address names, unless it is finished or a listing has come since."""
    if reader.month and (snapshot := reader.find_snapshot(query["at"])):
        is_current = snapshot.latest_listing == reader.month.last and reader.keep_unread(snapshot)
        if is_current or snapshot.day or query["watch"] is not None:
            return snapshot
    if reader.month and (until := query["until"]):
        start = max(min(until, reader.month.last), FIRST_DAY)
        return reader.list_day(find_day_with_papers(reader.watchlist, start, FIRST_DAY) or start)
    return reader.list_day(query["day"]) if query["day"] else reader.list_unread()


def _count(reader: ReaderInbox, snapshot: Snapshot) -> dict[str, object]:
    unread, total = reader.keep_unread(snapshot), len(snapshot.unmuted)
    days = sections.count_by_day(unread)
    return {
        "total": total,
        "unread": len(unread),
        "muted": len(snapshot.entries) - total,
        "days": days,
        "since": previous_listing_day(days[-1][0]) if days else None,
    }


def _find_neighbours(reader: ReaderInbox, day: date) -> dict[str, date | None]:
    last = reader.month.last if reader.month else FIRST_DAY
    older = newer = None
    if day > FIRST_DAY:
        older = find_day_with_papers(reader.watchlist, min(day - DAY, last), FIRST_DAY)
    if day < last:
        newer = find_day_with_papers(reader.watchlist, max(day + DAY, FIRST_DAY), last)
    return {"older": older, "newer": newer}
