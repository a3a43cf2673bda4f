"""Store orders, whether queued, filled, refused or cancelled."""

from decimal import Decimal
from typing import Self

from django.db import models
from django.utils import timezone

from markets.fields import CreditsField, PriceField, SharesField
from markets.models.ledger import Transfer
from markets.models.traders import Trader
from papers.models import Term

MAX_KEY_LENGTH = 200


class Side(models.TextChoices):
    BUY = "buy"
    SELL = "sell"
    SHORT = "short"
    COVER = "cover"

    @property
    def pays(self) -> bool:
        """Tell whether the trader pays for shares, which pushes the price up."""
        return self in {Side.BUY, Side.COVER}


class OrderQuerySet(models.QuerySet["Order"]):
    def queued(self) -> Self:
        return self.filter(status=Order.Status.QUEUED)

    def end(self, status: "Order.Status", code: str = "", reason: str = "") -> int:
        """Take those that are still queued out of the queue. A refusal is news to its owner."""
        if status == Order.Status.REFUSED:
            Trader.objects.filter(pk__in=self.queued().values("trader")).update(has_news=True)
        return self.queued().update(
            status=status, code=code, reason=reason, ended_at=timezone.now()
        )


class Order(models.Model):
    """What a trader asked for, and what came of it."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        FILLED = "filled"
        REFUSED = "refused"
        CANCELLED = "cancelled"

    trader = models.ForeignKey(Trader, models.PROTECT, related_name="orders", db_index=False)
    # Null once the account is closed: unlike an empty string, that can repeat.
    key = models.CharField("idempotency key", max_length=MAX_KEY_LENGTH, null=True)  # noqa: DJ001
    term = models.ForeignKey(Term, models.PROTECT, related_name="orders", verbose_name="word")
    side = models.CharField(max_length=5, choices=Side)
    asked_shares = SharesField(null=True, blank=True)
    asked_credits = CreditsField(null=True, blank=True)
    asked_limit = PriceField(null=True, blank=True)
    placed_at = models.DateTimeField(default=timezone.now)

    status = models.CharField(max_length=10, choices=Status)
    waited = models.BooleanField(
        default=False, help_text="The queue ended it in its owner’s absence."
    )
    limit = PriceField(null=True, blank=True, help_text="The worst average price allowed.")
    shares = SharesField(null=True, blank=True, help_text="As filled; until then, as asked.")
    credits = CreditsField(null=True, blank=True, help_text="As filled; until then, as asked.")
    code = models.CharField(max_length=20, blank=True)
    reason = models.TextField(blank=True, help_text="Why it is queued or was refused.")
    transfer = models.OneToOneField(Transfer, models.PROTECT, null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    objects = OrderQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trader", "key"], name="ordered_once")]
        indexes = [models.Index(fields=["id"], condition=models.Q(status="queued"), name="queue")]

    def __str__(self) -> str:
        return f"Order {self.pk}"

    @property
    def average_price(self) -> Decimal | None:
        return self.credits / self.shares if self.shares and self.credits is not None else None
