"""Show what is rising and fading in a field, and take a reader's proposal of a word."""

from collections.abc import Mapping
from typing import NamedTuple, cast

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from accounts.identity.pending_actions import go_back, survives_sign_in
from accounts.models import User
from accounts.watching.watchlists import load_watchlist
from markets.display.charts import draw_sparkline
from markets.reports.movers import top_movers
from papers.catalogue.taxonomy import current_taxonomy
from papers.models import FieldTrend, Proposal
from papers.rising.detection import MIN_LISTINGS
from papers.rising.sweep import MAX_TRENDS
from papers.search import MAX_LENGTH
from papers.trends.topics import Field
from peerrevenue.proposals.nominations import nominations_of, propose_word

OWN_SHOWN = 10
EXAMPLES = 5


class Story(NamedTuple):
    trend: FieldTrend
    line: str


def describe_form(request: HttpRequest, field: Field | None) -> dict[str, object]:
    """Return what the form atop every trends page needs. With no field, choose the reader's own."""
    taxonomy, user = current_taxonomy(), request.user
    codes = load_watchlist(user).subject_codes if user.is_authenticated else []
    own = Field(tuple(filter(None, map(taxonomy.find, codes))))
    return {
        "text": request.GET.get("q", "").replace("\0", " "),
        "max_length": MAX_LENGTH,
        "field": field or own,
        "own_field": own,
        "choices": [
            (group.name, [(s.code, s.name) for s in taxonomy.subjects_in(group.group)])
            for group in taxonomy.groups()
        ],
    }


def show_overview(
    request: HttpRequest, field: Field | None = None, status: int = 200, **extra: object
) -> HttpResponse:
    context = describe_form(request, field) | extra
    stories = _list_stories(cast(Field, context["field"]))
    context |= {
        "rising": [story for story in stories if story.trend.is_rising][:MAX_TRENDS],
        "fading": [story for story in stories if not story.trend.is_rising][:MAX_TRENDS],
        "listings": stories[0].trend.listings if stories else None,
        "min_listings": MIN_LISTINGS,
    }
    if not stories:
        context["examples"] = top_movers(EXAMPLES, cast(Field, context["field"]).subjects)
    if request.user.is_authenticated:
        context["proposed"] = nominations_of(request.user)[:OWN_SHOWN]
    return render(request, "trends/overview.html", context, status=status)


@survives_sign_in("peerrevenue.views.rising.propose")
def propose(request: HttpRequest, user: User, data: Mapping[str, str]) -> HttpResponse:
    try:
        nomination = propose_word(user, data.get("word", ""), data.get("reason", ""))
    except ValidationError as error:
        return show_overview(request, status=422, faults=error.messages, text=data.get("word", ""))
    messages.success(request, f"Thank you. The curators will look at “{nomination.proposal}”.")
    return go_back(request, {"next": reverse("trends"), **data})


def _list_stories(field: Field) -> list[Story]:
    """Take each subject's strongest in turn, so that a large one does not drown a small one."""
    codes = [subject.code for subject in field.subjects] or [""]
    trends: dict[str, FieldTrend] = {}
    rejected = Proposal.objects.filter(status=Proposal.Status.REJECTED).values("key")
    shown = FieldTrend.objects.filter(subject__in=codes).exclude(key__in=rejected)
    for trend in shown.order_by("rank", "subject"):
        trends.setdefault(trend.key, trend)
    return [Story(trend, draw_sparkline(trend.rates)) for trend in trends.values()]
