"""The front page of a signed-in reader."""

from datetime import date

from django import forms
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from accounts.watching.reading import read_group, read_page
from accounts.watching.visits import note_visit
from accounts.watching.watchlists import Watchlist
from papers.catalogue.taxonomy import current_taxonomy
from papers.display.cards import CardLoader
from papers.display.paging import PAGE
from papers.models import CacheVersion
from papers.views.listings import MAX_SKIP, TITLES_PAGE, next_listing_at
from papers.views.queries import DayField, read_query


class FrontQuery(forms.Form):
    day = DayField(required=False)
    until = DayField(required=False)
    watch = forms.IntegerField(required=False, min_value=1)
    skip = forms.IntegerField(required=False, min_value=0, max_value=MAX_SKIP)
    view = forms.ChoiceField(required=False, choices=[("titles", "titles")])
    muted = forms.ChoiceField(required=False, choices=[("show", "show")])


def your_papers(request: HttpRequest, user: User, watchlist: Watchlist) -> HttpResponse:
    query = read_query(FrontQuery(request.GET))
    until = query["until"] = query["until"] or query["day"]
    if query["muted"]:
        watchlist = Watchlist(watchlist.watches, [])
    size = TITLES_PAGE if query["view"] else PAGE
    visit = note_visit(user)
    if query["watch"] is None:
        page = read_page(watchlist, until or date.max, size=size, new_since=visit.new_since)
    elif until:
        skip = query["skip"] or 0
        page = read_group(
            watchlist, until, query["watch"], skip=skip, size=size, new_since=visit.new_since
        )
    else:
        raise BadRequest("until: say which day of that watch to show.")
    has_news = any(day.new for day in page.days)
    context = {
        "page": page,
        "loader": CardLoader(
            paper for day in page.days for part in day.parts for paper in part.papers
        ),
        "content_version": CacheVersion.objects.recall(CacheVersion.CONTENT),
        "query": query,
        "own_categories": watchlist.own_categories(current_taxonomy()),
        "nothing_new": page.days and not (has_news or until or visit.is_first),
        "next_listing_at": next_listing_at(),
    }
    return render(request, "accounts/watching/front.html", context)
