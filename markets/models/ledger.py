"""Store the append-only, double-entry ledger: transfers and their entries."""

from decimal import Decimal
from typing import Any, NoReturn, TypeVar

from django.db import models
from django.utils import timezone

from markets.fields import CreditsField, PriceField, SharesField
from markets.models.stocks import Stock
from markets.models.traders import Trader
from markets.pricing.arithmetic import ZERO

Row = TypeVar("Row", bound=models.Model)


def _refuse() -> NoReturn:
    raise TypeError("The ledger is append-only, and only markets.trading.ledger.post() adds to it.")


class LedgerQuerySet(models.QuerySet[Row]):
    def update(self, **kwargs: Any) -> NoReturn:
        _refuse()

    def delete(self) -> NoReturn:
        _refuse()


class LedgerRow(models.Model):
    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse()

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse()

    def append(self) -> None:
        """Insert this as a new row."""
        super().save(force_insert=True)


class Transfer(LedgerRow):
    """One event in a trader's history. Its entries sum to zero."""

    class Kind(models.TextChoices):
        GRANT = "grant", "Starting credits"
        BUY = "buy", "Bought"
        SELL = "sell", "Sold"
        SHORT = "short", "Shorted"
        COVER = "cover", "Covered"
        STOP_OUT = "stop_out", "Stopped out"
        RETIREMENT = "retirement", "Word retired"
        WIND_UP = "wind_up", "Closed with the account"
        CLOSURE = "closure", "Closed with the account, at the index"  # Only in older ledgers.
        FORFEIT = "forfeit", "Returned to the house"

    trader = models.ForeignKey(Trader, models.PROTECT, related_name="transfers")
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    credits = CreditsField(help_text="What passed between the trader and the house.")
    cash_after = CreditsField()

    stock = models.ForeignKey(
        Stock, models.PROTECT, null=True, blank=True, related_name="transfers"
    )
    shares = SharesField(default=ZERO, help_text="Negative when the trader sold.")
    price_after = PriceField(null=True, blank=True)
    day = models.DateField(
        null=True, blank=True, help_text="The word's latest listing at the time."
    )

    # Added by `markets.reports.portfolio.transfers_of`.
    cash_change: Decimal
    lock_change: Decimal

    objects = LedgerQuerySet["Transfer"].as_manager()

    def __str__(self) -> str:
        return f"Transfer {self.pk}"

    @property
    def average_price(self) -> Decimal | None:
        return self.credits / abs(self.shares) if self.shares else None


class Entry(LedgerRow):
    """One side of a transfer.

    The house's balance is the sum of its entries and is kept nowhere else, since every order
    would have to wait for that row.
    """

    class Account(models.TextChoices):
        CASH = "cash"
        LOCK = "lock"
        HOUSE = "house"

    transfer = models.ForeignKey(Transfer, models.PROTECT, related_name="entries")
    account = models.CharField(max_length=5, choices=Account)
    amount = CreditsField()

    objects = LedgerQuerySet["Entry"].as_manager()

    class Meta:
        verbose_name = "ledger entry"
        verbose_name_plural = "ledger entries"

    def __str__(self) -> str:
        return f"{self.amount:+} to {self.account}"
