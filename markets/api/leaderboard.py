"""Serve the API for the leaderboard and its seasons."""

from datetime import date
from typing import Annotated

from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Query, Router
from ninja.pagination import paginate

from markets.api.portfolio import owner
from markets.api.schemas import BenchmarkOut, OwnStandingOut, SeasonOut, StandingOut, VisibilityIn
from markets.models import Snapshot
from markets.reports.seasons import list_seasons, standing_of, standings
from markets.reports.strategies import Benchmark, list_benchmarks
from markets.trading.traders import is_hidden, set_hidden
from papers.api.paging import CursorPaging

router = Router(tags=["Leaderboard"])

Season = Annotated[str, Query(pattern=r"^(|all|[1-9][0-9]{3}-(0[1-9]|1[0-2]))$")]


@router.get("leaderboard", response=list[StandingOut], auth=None)
@paginate(CursorPaging)
def list_standings(request: HttpRequest, season: Season = "") -> QuerySet[Snapshot]:
    """Traders by credits gained. `season` is a month (2026-03) or `all`; by default the latest."""
    return standings(_read_season(season))


@router.get("leaderboard/benchmarks", response=list[BenchmarkOut], auth=None)
@paginate(CursorPaging)
def list_benchmark_strategies(request: HttpRequest, season: Season = "") -> list[Benchmark]:
    """What three simple strategies would have gained, worked out from the prices."""
    month = _read_season(season)
    return list_benchmarks(month) if month is None or month in list_seasons() else []


@router.get("seasons", response=list[SeasonOut], auth=None, summary="List seasons")
@paginate(CursorPaging)
def list_season_months(request: HttpRequest) -> list[SeasonOut]:
    """The months that have a table, newest first."""
    return [SeasonOut(season=f"{month:%Y-%m}") for month in list_seasons()]


@router.get("leaderboard/me", response=OwnStandingOut)
def get_your_standing(request: HttpRequest) -> dict[str, object]:
    user = owner(request)
    return {
        "hidden": is_hidden(user),
        "season": standing_of(user, _latest_season()),
        "all_time": standing_of(user),
    }


@router.patch("leaderboard/me", response=OwnStandingOut)
def hide_or_show_yourself(request: HttpRequest, body: VisibilityIn) -> dict[str, object]:
    set_hidden(owner(request), body.hidden)
    return get_your_standing(request)


def _read_season(season: str) -> date | None:
    if season == "all":
        return None
    return date.fromisoformat(f"{season}-01") if season else _latest_season()


def _latest_season() -> date | None:
    return next(iter(list_seasons()), None)
