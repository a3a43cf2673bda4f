"""Store which listings have settled, and each trader's worth and results after them."""

from django.db import models

from markets.fields import CreditsField, SharesField
from markets.models.stocks import Tick
from markets.models.traders import Trader


class Settlement(models.Model):
    """A listing whose pull has been applied. It is finished once every trader has a snapshot."""

    day = models.DateField(primary_key=True)
    last_transfer = models.BigIntegerField(
        default=0, help_text="Where the ledger stood for the snapshots, which the audit checks."
    )
    finished_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.day.isoformat()


class Snapshot(models.Model):
    """A trader's worth just after a listing."""

    trader = models.ForeignKey(Trader, models.CASCADE, related_name="snapshots", db_index=False)
    day = models.DateField()
    worth = CreditsField()
    season_gain = CreditsField(help_text="Since the last snapshot of an earlier month.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["trader", "day"], name="one_snapshot")]
        indexes = [models.Index(fields=["day", "trader"], name="snapshots_by_day")]

    def __str__(self) -> str:
        return f"{self.trader} on {self.day}"


class Result(models.Model):
    """What the latest listing did to a position's worth. Each settlement replaces these."""

    trader = models.ForeignKey(Trader, models.CASCADE, related_name="results")
    tick = models.ForeignKey(Tick, models.CASCADE, related_name="results")
    shares = SharesField()
    change = CreditsField()
    stopped_out = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.tick}: {self.change:+}"
