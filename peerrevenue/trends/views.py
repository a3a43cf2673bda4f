"""Show the trends page: a chart of what was asked for, or else what is rising and fading."""

from datetime import date

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.watching.watchlists import load_watchlist
from papers.catalogue.taxonomy import current_taxonomy
from papers.models import Paper
from papers.search import MAX_LENGTH
from papers.trends.counts import Step
from papers.trends.survey import survey_topic
from papers.trends.topics import Field
from peerrevenue.trends.charts import Trend, TrendForm

PAPERS_PER_PAGE = 25


@require_safe
def trends(request: HttpRequest) -> HttpResponse:
    form = TrendForm(request.GET)
    faults = [fault for errors in form.errors.values() for fault in errors]
    asked, own = form.cleaned_data, _own_field(request)
    topics, field = asked.get("q"), asked.get("category", Field())
    # A chart's address means the same to everyone, so only the overview starts from the reader.
    if not topics and "category" not in request.GET:
        field = own
    context = {
        "text": request.GET.get("q", "").replace("\0", " "),
        "max_length": MAX_LENGTH,
        "field": field,
        "own_field": own,
        "choices": _list_choices(),
        "faults": faults,
    }
    if faults:
        return render(request, "trends/base.html", context, status=400)
    if not topics:
        return render(request, "trends/base.html", context)
    trend = Trend(topics, field, asked["by"])
    context |= {"trend": trend, "steps": Step}
    if trend.lines:
        context |= _describe(trend, asked["at"], request)
    return render(request, "trends/trend.html", context)


def _own_field(request: HttpRequest) -> Field:
    codes = load_watchlist(request.user).subject_codes if request.user.is_authenticated else []
    return Field(tuple(filter(None, map(current_taxonomy().find, codes))))


def _list_choices() -> list[tuple[str, list[tuple[str, str]]]]:
    taxonomy = current_taxonomy()
    return [
        (group.name, [(s.code, s.name) for s in taxonomy.subjects_in(group.group)])
        for group in taxonomy.groups()
    ]


def _describe(trend: Trend, day: date | None, request: HttpRequest) -> dict[str, object]:
    """Survey the line that is asked for, and list its papers: a point's, or else the latest."""
    line = next(
        (it for it in trend.lines if it.topic.text == request.GET.get("of")), trend.lines[0]
    )
    survey = trend.history.remember(
        ("survey", line.topic, trend.field.code),
        lambda: survey_topic(line.topic, trend.field),
    )
    context: dict[str, object] = {"line": line, "survey": survey}
    papers = Paper.objects.visible().filter(pk__in=survey.latest)
    start = day and trend.step.start_of(day)
    if point := next((point for point in line.points if point.start == start), None):
        papers = line.topic.papers_in(trend.field).filter(listed_on__range=(start, point.end))
    pages = Paginator(papers.for_cards().order_by("-listed_on", "-pk"), PAPERS_PER_PAGE)
    return context | {"point": point, "page": pages.get_page(request.GET.get("page"))}
