"""Show the listing page of a category, an archive, several of them, or all of arXiv."""

from datetime import date, datetime

from django import forms
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe

from papers.arxiv import calendar
from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.display.cards import CardLoader
from papers.display.paging import PAGE, ListingPager, Position
from papers.display.view_choice import VIEWS, wants_titles
from papers.models import CacheVersion, Paper
from papers.views.queries import DayField, read_query

TITLES_PAGE = 200
MAX_SKIP = 20_000


class ListingQuery(forms.Form):
    day = DayField(required=False)
    until = DayField(required=False)
    skip = forms.IntegerField(required=False, min_value=0, max_value=MAX_SKIP)
    view = forms.ChoiceField(required=False, choices=[(view, view) for view in VIEWS])
    cross = forms.ChoiceField(required=False, choices=[("hide", "hide")])


@require_safe
def listing(request: HttpRequest, code: str = "") -> HttpResponse:
    taxonomy = current_taxonomy()
    subjects = taxonomy.find_all(code) if code else []
    if code and not subjects:
        raise Http404(f"arXiv has no archive or category “{code}”.")
    canonical = "+".join(subject.code for subject in subjects)
    if code != canonical:
        return redirect(reverse("listing", args=[canonical], query=request.GET))

    query = read_query(ListingQuery(request.GET))
    categories = frozenset().union(*(subject.categories for subject in subjects))
    titles_only = wants_titles(request)
    page = ListingPager(categories, cross_lists=not query["cross"]).page(
        Position(query["day"] or query["until"] or date.max, query["skip"] or 0),
        size=TITLES_PAGE if titles_only else PAGE,
        one_day=bool(query["day"]),
    )
    groups = taxonomy.groups()
    group = next((g for g in groups if subjects and g.group == subjects[0].group), None)
    context = {
        "subjects": subjects,
        "code": canonical,
        "name": " + ".join(subject.name for subject in subjects),
        "categories": categories,
        "groups": groups,
        "group": group,
        "choices": taxonomy.subjects_in(group.group) if group else [],
        "query": query,
        "titles_only": titles_only,
        "page": page,
        "loader": CardLoader(paper for day in page.days for paper in day.papers),
        "taxonomy_version": taxonomy.version,
        "cards_version": (canonical, titles_only, taxonomy.version, current_vocabulary().version),
        "content_version": CacheVersion.objects.recall(CacheVersion.CONTENT),
        "feed_url": _feed_url(code, query["cross"]),
        "awaits_papers": not page.days and not Paper.objects.exists(),
        "older_url": _url_of(page.older, request),
        "newer_url": _url_of(page.newer, request),
        "next_listing_at": next_listing_at(),
    }
    return render(request, "papers/listing.html", context)


def _feed_url(code: str, cross: str) -> str:
    if not code:
        return reverse("all-papers-feed")
    return reverse("listing-feed", args=[code], query={"cross": cross} if cross else None)


def _url_of(position: Position | None, request: HttpRequest) -> str:
    if position is None:
        return ""
    query = request.GET.copy()
    query["day" if query.get("day") else "until"] = position.day.isoformat()
    query.setlist("skip", [str(position.skip)] if position.skip else [])
    return f"?{query.urlencode()}"


def next_listing_at() -> datetime | None:
    if not (settings.ARXIV_FETCH or settings.DEMO):
        return None
    today = timezone.now().astimezone(calendar.EASTERN).date()
    return calendar.expected_at(calendar.next_listing_day(today))
