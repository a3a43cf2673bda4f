"""Open and close a user's account on the market."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.utils import timezone

from markets.models import Order, Trader, Transfer
from markets.pricing.arithmetic import GRANT
from markets.trading.ledger import Posting, close_positions, post
from markets.trading.locks import lock_all_stocks
from papers.lib.locks import locked


def lock_trader(user: AbstractBaseUser) -> Trader:
    """Lock the user's account. Their first use of it opens it, with the starting credits."""
    trader, is_new = locked(Trader.objects.all()).get_or_create(user_id=user.pk)
    if is_new:
        post([Posting(Transfer(trader=trader, kind=Transfer.Kind.GRANT), GRANT)])
    return trader


@transaction.atomic
def set_hidden(user: AbstractBaseUser, hidden: bool) -> None:
    """Take the user off the tables, or put them back."""
    trader = lock_trader(user)
    trader.hidden = hidden
    trader.save(update_fields=["hidden"])


def mark_news_read(user: AbstractBaseUser) -> None:
    Trader.objects.filter(user=user.pk).update(has_news=False)


def is_hidden(user: AbstractBaseUser) -> bool:
    return Trader.objects.filter(user=user.pk, hidden=True).exists()


def close_account(user: AbstractBaseUser) -> None:
    """Wind up a user's trading, at any hour, before the user is deleted. Safe to repeat."""
    for pk in Trader.objects.filter(user=user.pk, closed_at=None).values_list("pk", flat=True):
        _close(pk)


def close_abandoned_accounts() -> None:
    """Wind up the accounts of users who were deleted some other way, such as in the admin."""
    for pk in Trader.objects.filter(user=None, closed_at=None).values_list("pk", flat=True):
        _close(pk)


@transaction.atomic
def _close(trader_id: int) -> None:
    stocks = lock_all_stocks()
    trader = locked(Trader.objects.all()).get(pk=trader_id)
    if trader.closed_at:
        return
    trader.orders.all().end(Order.Status.CANCELLED)
    close_positions(list(trader.positions.order_by("pk")), stocks, Transfer.Kind.WIND_UP)
    trader.refresh_from_db()
    post([Posting(Transfer(trader=trader, kind=Transfer.Kind.FORFEIT), -trader.cash)])
    trader.orders.update(key=None)  # The only text here that the user chose.
    trader.snapshots.all().delete()
    trader.results.all().delete()
    trader.closed_at = timezone.now()
    trader.save(update_fields=["closed_at"])
