"""Show a word's own page."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from markets.display.charts import Chart, Series, draw_chart
from markets.models import Stock
from markets.reports.trends import Period, Point, read_trend
from markets.reports.usage import counted_mentions, papers_of, recent_mentions, survey_usage
from markets.status.prices import latest_stock
from markets.views.forms import WordQuery
from markets.views.tickets import find_term, ticket_context
from papers.models import Term, TermCount

RECENT_PAPERS = 6
PAPERS_PER_PAGE = 40


@require_safe
def word(request: HttpRequest, slug: str) -> HttpResponse:
    term, query = find_term(slug), WordQuery(request.GET).read()
    stock = latest_stock(term)
    points = read_trend(term, stock, query["range"])
    # Trades since the latest listing have a point of their own, so the line ends at the price.
    is_live = stock is not None and stock.status != Stock.Status.RETIRED
    now = stock if stock and is_live and points and stock.price != points[-1].price else None
    context = {
        **ticket_context(request, term, stock, request.GET.dict()),
        "query": query,
        "periods": Period,
        "points": points,
        "now": now,
        "chart": _draw(points, now),
        "usage": survey_usage(term),
    }
    if query["day"]:
        context |= _list_day(term, query["day"], request.GET.get("page"))
    else:
        context["papers"] = papers_of(recent_mentions(term)[:RECENT_PAPERS])
    return render(request, "markets/word.html", context)


def _draw(points: Sequence[Point], now: Stock | None) -> Chart | None:
    rates = [point.rate for point in points]
    if now:
        points = [*points, replace(points[-1], index=now.index, price=now.price)]
    series = [
        Series("rate", [*rates, None] if now else rates, dots=True),
        Series("price", [point.price for point in points]),
        Series("index", [point.index for point in points]),
    ]
    return draw_chart([point.day for point in points], series)


def _list_day(term: Term, day: date, number: str | None) -> dict[str, object]:
    page = Paginator(counted_mentions(term, day), PAPERS_PER_PAGE).get_page(number)
    counts = TermCount.objects.filter(term=term).order_by("listing_id")
    used_on = counts.filter(mentions__gt=0).values_list("listing", flat=True)
    return {
        "page": page,
        "papers": papers_of(page),
        "count": counts.filter(listing=day).first(),
        "older": used_on.filter(listing__lt=day).last(),
        "newer": used_on.filter(listing__gt=day).first(),
    }
