"""Show the trends page: a chart of what was asked for, or else what is rising and fading."""

from datetime import date

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from papers.models import Paper
from papers.trends.counts import Step
from papers.trends.survey import survey_topic
from peerrevenue.models import MAX_REASON_LENGTH
from peerrevenue.trends.charts import Trend, TrendForm
from peerrevenue.trends.overview import describe_form, show_overview
from peerrevenue.trends.trading import make_offer

PAPERS_PER_PAGE = 25


@require_safe
def trends(request: HttpRequest) -> HttpResponse:
    form = TrendForm(request.GET)
    if not form.is_valid():
        faults = [fault for errors in form.errors.values() for fault in errors]
        return show_overview(request, form.cleaned_data.get("category"), 400, faults=faults)
    asked = form.cleaned_data
    if not asked["q"]:
        # A chart's address means the same to everyone, so only this uses the reader's fields.
        return show_overview(request, asked["category"] if "category" in request.GET else None)
    trend = Trend(asked["q"], asked["category"], asked["by"])
    context = describe_form(request, trend.field) | {"trend": trend, "steps": Step}
    if trend.lines:
        context |= _describe(trend, asked["at"], request)
    return render(request, "trends/trend.html", context)


def _describe(trend: Trend, day: date | None, request: HttpRequest) -> dict[str, object]:
    """Survey the line that is asked for, and list its papers: a point's, or else the latest."""
    line = next(
        (it for it in trend.lines if it.topic.text == request.GET.get("of")), trend.lines[0]
    )
    survey = trend.history.remember(
        ("survey", line.topic, trend.field.code),
        lambda: survey_topic(line.topic, trend.field, line.points),
    )
    spellings = list(filter(None, map(trend.find_other_spelling, trend.lines)))
    context: dict[str, object] = {"line": line, "survey": survey, "spellings": spellings}
    if line.topic.is_phrase and not getattr(request.user, "just_the_papers", False):
        offer = make_offer(request, line.topic.text, trend.history)
        context |= {"offer": offer, "max_reason": MAX_REASON_LENGTH}
    papers = Paper.objects.visible().filter(pk__in=survey.latest)
    start = day and trend.step.start_of(day)
    if point := next((point for point in line.points if point.start == start), None):
        papers = line.topic.papers_in(trend.field, point.start, point.end)
    pages = Paginator(papers.for_cards().order_by("-listed_on", "-pk"), PAPERS_PER_PAGE)
    return context | {"point": point, "page": pages.get_page(request.GET.get("page"))}
