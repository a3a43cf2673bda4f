"""Rank traders for each calendar month and for all time, as of the latest listing."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import ExpressionWrapper, F, Max, QuerySet, Value, Window
from django.db.models.functions import Rank, RowNumber

from markets.fields import CreditsField
from markets.models import Settlement, Snapshot
from markets.pricing.arithmetic import GRANT

Users = Iterable[Any]  # Users or their ids.


def list_seasons() -> list[date]:
    """List the first day of each month that has had a settlement, newest first."""
    return list(Settlement.objects.exclude(finished_at=None).dates("day", "month", order="DESC"))


def standings(season: date | None = None, *, among: Users | None = None) -> QuerySet[Snapshot]:
    """Rank traders in the month that this day is in or, with None, over all time.

    Each row has `gain`, `rank` (shared by ties) and `row` (not). Filtering the result would rank
    only what is left, so look a user up with `standing_of`. `among` ranks only those users.
    """
    settlements = Settlement.objects.exclude(finished_at=None)
    if season:
        settlements = settlements.filter(day__year=season.year, day__month=season.month)
    last_day = settlements.aggregate(day=Max("day"))["day"] or date.min
    return rank_traders(last_day, is_season=bool(season), among=among)


def rank_traders(day: date, *, is_season: bool, among: Users | None = None) -> QuerySet[Snapshot]:
    """Return a table as it stood after one listing."""
    gain = F("season_gain") if is_season else F("worth") - Value(GRANT, CreditsField())
    shown = Snapshot.objects.filter(
        day=day, trader__hidden=False, trader__excluded=False, trader__user__is_active=True
    )
    if among is not None:
        shown = shown.filter(trader__user__in=among)
    return (
        shown.select_related("trader__user")
        .annotate(gain=ExpressionWrapper(gain, CreditsField()))
        .annotate(
            rank=Window(Rank(), order_by="-gain"),
            row=Window(RowNumber(), order_by=["-gain", "trader_id"]),
        )
        .order_by("row")
    )


def standing_of(
    user: AbstractBaseUser, season: date | None = None, *, among: Users | None = None
) -> Snapshot | None:
    """Return the user's row of the leaderboard, if they are in it."""
    # A condition on a window is applied after the ranking, where a plain one would come before.
    owner = Window(Max("trader__user"), partition_by="pk")
    return standings(season, among=among).annotate(owner=owner).filter(owner=user.pk).first()
