"""Serve the API for a trader's portfolio, past worth and transfers."""

from typing import cast

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import QuerySet
from django.http import HttpRequest
from ninja import Router
from ninja.pagination import paginate

from markets.api.schemas import PortfolioOut, ResultOut, TransferOut, WorthOut
from markets.models import Result, Snapshot, Transfer
from markets.reports.portfolio import (
    Portfolio,
    latest_results,
    transfers_of,
    value_portfolio,
    worth_history,
)
from papers.api.paging import CursorPaging

router = Router(tags=["Trading"])


def owner(request: HttpRequest) -> AbstractBaseUser:
    return cast(AbstractBaseUser, request.user)  # The token has been checked.


@router.get("portfolio", response=PortfolioOut)
def get_portfolio(request: HttpRequest) -> Portfolio:
    """Your cash and positions at the present prices, the largest first."""
    return value_portfolio(owner(request))


@router.get("portfolio/history", response=list[WorthOut])
@paginate(CursorPaging)
def list_past_worth(request: HttpRequest) -> QuerySet[Snapshot]:
    """Your worth after each listing since your first trade, oldest first."""
    return worth_history(owner(request))


@router.get("portfolio/results", response=list[ResultOut])
@paginate(CursorPaging)
def list_latest_results(request: HttpRequest) -> list[Result]:
    """What the latest listing did to each position, the largest change first."""
    return list(latest_results(owner(request)))


@router.get("portfolio/transfers", response=list[TransferOut])
@paginate(CursorPaging)
def list_transfers(request: HttpRequest) -> QuerySet[Transfer]:
    """Every trade, stop-out and other movement of your credits, newest first."""
    return transfers_of(owner(request))
