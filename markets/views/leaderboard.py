"""The season's table, with the all-time table beside it."""

from datetime import date

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from markets.reports.seasons import list_seasons, standing_of, standings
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
        "tables": [_table(request, season, "page"), _table(request, None, "all")] if season else [],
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


def _table(request: HttpRequest, season: date | None, page_name: str) -> dict[str, object]:
    page = Paginator(standings(season), ROWS_PER_PAGE).get_page(request.GET.get(page_name))
    own = standing_of(request.user, season) if request.user.is_authenticated else None
    rows = list(page)
    if own and own not in rows:
        rows.append(own)
    return {"season": season, "page": page, "rows": rows, "own": own}
