"""Store traders' cash and positions."""

from django.conf import settings
from django.db import models

from markets.fields import CreditsField, SharesField
from markets.models.stocks import Stock
from markets.pricing.arithmetic import ZERO
from markets.pricing.holdings import Holding


class Trader(models.Model):
    """A user's account on the market. It outlives the user, nameless, so the ledger stays whole."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="trader"
    )
    cash = CreditsField(default=ZERO)
    has_traded = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False, help_text="They chose to stay off the tables.")
    excluded = models.BooleanField(default=False, help_text="A curator keeps them off the tables.")
    has_news = models.BooleanField(
        default=False,
        help_text="Their portfolio has news that they have not seen.",
    )
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(cash__gte=0), name="cash_not_negative")
        ]

    def __str__(self) -> str:
        return str(self.user) if self.user else f"Former trader {self.pk}"


class Position(models.Model):
    """What a trader holds of a word. The row goes when the last share does."""

    trader = models.ForeignKey(Trader, models.PROTECT, related_name="positions", db_index=False)
    stock = models.ForeignKey(Stock, models.PROTECT, related_name="positions")
    shares = SharesField(help_text="Negative for a short.")
    cost = CreditsField(help_text="The cash that went into it.")
    lock = CreditsField(help_text="Set aside to cover a short.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["trader", "stock"], name="one_position"),
            models.CheckConstraint(
                condition=models.Q(shares__gt=0, lock=0) | models.Q(shares__lt=0, lock__gt=0),
                name="only_shorts_lock",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.trader}: {self.shares} of {self.stock}"

    @property
    def holding(self) -> Holding:
        return Holding(self.shares, self.cost, self.lock)
