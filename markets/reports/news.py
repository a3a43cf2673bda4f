"""Tell a trader what became of their queued orders, and of positions that were closed for them."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Q, QuerySet
from django.utils import timezone

from markets.models import Order, Transfer
from markets.pricing.formatting import show_credits, show_price, show_shares
from markets.trading.orders import MAX_QUEUED
from papers.lib.sql import read_rows

RECENT = timedelta(days=7)


class News(NamedTuple):
    at: datetime
    user_id: int | None
    text: str


def has_news(user: AbstractBaseUser) -> bool:
    return bool(read_rows("SELECT 1 FROM markets_trader WHERE has_news AND user_id = %s", user.pk))


def read_news(user: AbstractBaseUser) -> list[News]:
    """Return a week of news, newest first. If they have been away, it is the latest such week."""
    orders, closures = _select([user.pk])
    # Each kind has its own allowance, so that a run of fills cannot hide a refusal.
    news = _tell(
        [
            *orders.filter(status=Order.Status.REFUSED)[:MAX_QUEUED],
            *orders.filter(status=Order.Status.FILLED)[:MAX_QUEUED],
        ],
        closures[:MAX_QUEUED],
    )
    until = news[0].at if news and has_news(user) else timezone.now()
    return [item for item in news if item.at > until - RECENT]


def news_since(user_ids: Iterable[int], since: datetime) -> list[News]:
    """Return the news of many users, newest first, in two queries."""
    orders, closures = _select(list(user_ids))
    return _tell(orders.filter(ended_at__gt=since), closures.filter(at__gt=since))


def describe_order(order: Order) -> str:
    """Say in a sentence or two where an order stands."""
    if order.status == Order.Status.QUEUED:
        return f"Your order to {order.side} “{order.term}” is queued. {order.reason}"
    if order.status == Order.Status.FILLED and order.shares and order.credits is not None:
        return (
            f"{'Your queued order was filled. ' if order.waited else ''}"
            f"{Transfer.Kind(order.side).label} {show_shares(order.shares)} "
            f"share{'' if order.shares == 1 else 's'} of “{order.term}” "
            f"for {show_credits(order.credits)} credits, "
            f"at {show_price(order.credits / order.shares)} each."
        )
    return f"Your order to {order.side} “{order.term}” was {order.status}. {order.reason}".strip()


def _select(user_ids: list[int]) -> tuple[QuerySet[Order], QuerySet[Transfer]]:
    orders = Order.objects.filter(
        Q(status=Order.Status.REFUSED) | Q(waited=True), trader__user__in=user_ids
    )
    closures = Transfer.objects.filter(
        kind__in=[Transfer.Kind.RETIREMENT, Transfer.Kind.STOP_OUT], trader__user__in=user_ids
    )
    return (
        orders.select_related("term", "trader").order_by("-ended_at"),
        closures.select_related("stock__term", "trader").order_by("-pk"),
    )


def _tell(orders: Iterable[Order], closures: Iterable[Transfer]) -> list[News]:
    news = [News(o.ended_at or o.placed_at, o.trader.user_id, describe_order(o)) for o in orders]
    for transfer in closures:
        assert transfer.stock
        term = transfer.stock.term
        if transfer.kind == Transfer.Kind.RETIREMENT:
            cause = f"A curator retired “{term}”. {transfer.stock.note}".strip()
        else:
            cause = f"The use of “{term}” doubled, which stopped out your short."
        deal = "covered" if transfer.shares > 0 else "sold"
        were = "share was" if abs(transfer.shares) == 1 else "shares were"
        text = (
            f"{cause} Your {show_shares(abs(transfer.shares))} {were} {deal} "
            f"for {show_credits(transfer.credits)} credits."
        )
        news.append(News(transfer.at, transfer.trader.user_id, text))
    return sorted(news, key=lambda item: item.at, reverse=True)
