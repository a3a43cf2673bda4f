"""Show the season's leaderboard, with the all-time one beside it."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from markets.reports.seasons import Users, list_seasons, standing_of, standings
from markets.reports.strategies import list_benchmarks
from markets.trading.traders import is_hidden, set_hidden
from markets.views.forms import SeasonQuery

ROWS_PER_PAGE = 50


@require_safe
def leaderboard(request: HttpRequest) -> HttpResponse:
    seasons = list_seasons()
    season = SeasonQuery(request.GET).read()["season"] or next(iter(seasons), None)
    if season and season not in seasons:
        raise Http404("No listing was settled in that month, so it has no table.")
    context = {
        "seasons": seasons,
        "season": season,
        "season_table": season and build_table(request, season),
        "all_time_table": build_table(request, None, "all"),
        "hidden": request.user.is_authenticated and is_hidden(request.user),
    }
    return render(request, "markets/leaderboard.html", context)


@require_POST
def hide(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return redirect("account_login")
    hidden = request.POST.get("hidden") != "no"
    set_hidden(request.user, hidden)
    messages.success(request, f"You are {'now' if hidden else 'no longer'} hidden from the tables.")
    return redirect("leaderboard")


def build_table(
    request: HttpRequest, season: date | None, page_name: str = "page", among: Users | None = None
) -> dict[str, object]:
    """Build what `markets/_standings.html` shows: traders, with the benchmarks among them."""
    paginator = Paginator(standings(season, among=among), ROWS_PER_PAGE)
    page = paginator.get_page(request.GET.get(page_name))
    user = request.user
    own = standing_of(user, season, among=among) if user.is_authenticated else None
    benchmarks = list_benchmarks(season)
    if not (season or list_seasons()):
        # A short replayed past gives a strategy nothing to choose, and so nothing to beat.
        benchmarks = [benchmark for benchmark in benchmarks if benchmark.gain]
    rows: list[Any] = [*page, *benchmarks]
    if own and own not in rows:
        rows.append(own)
    rows.sort(key=lambda row: -row.gain)
    return {"season": season, "page": page, "parameter": page_name, "rows": rows, "own": own}
