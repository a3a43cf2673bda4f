"""Export all that the market knows of one user."""

from collections.abc import Iterable, Mapping
from datetime import date
from decimal import Decimal
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import F

from markets.reports.portfolio import transfers_of, value_portfolio, worth_history
from markets.trading.orders import orders_of
from markets.trading.traders import is_hidden

ORDER_FIELDS = ("id", "side", "status", "shares", "credits", "limit", "reason", "placed_at")
TRANSFER_FIELDS = ("at", "kind", "shares", "credits", "cash_after", "cash_change", "lock_change")


def export_market_data(user: AbstractBaseUser) -> dict[str, Any]:
    """Return data for `json.dumps`: amounts are decimal strings, and dates are in ISO 8601."""
    portfolio = value_portfolio(user)
    positions = (
        {"word": p.term.slug, "shares": p.shares, "cost": p.cost, "lock": p.lock, "worth": p.worth}
        for p in portfolio.positions
    )
    orders = orders_of(user).values(*ORDER_FIELDS, word=F("term__slug"))
    transfers = transfers_of(user).values(*TRANSFER_FIELDS, word=F("stock__term__slug"))
    return {
        "cash": _plain(portfolio.cash),
        "worth": _plain(portfolio.worth),
        "hidden_from_tables": is_hidden(user),
        "positions": _plain_rows(positions),
        "orders": _plain_rows(orders),
        "transfers": _plain_rows(transfers),
        "worth_by_listing": _plain_rows(worth_history(user).values("day", "worth")),
    }


def _plain_rows(rows: Iterable[Mapping[str, object]]) -> list[dict[str, object]]:
    return [{name: _plain(value) for name, value in row.items()} for row in rows]


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value.isoformat() if isinstance(value, date) else value
