"""Store each trading word's price (`Stock`) and its history by listing (`Tick`)."""

from collections.abc import Collection
from decimal import Decimal
from typing import Self

from django.db import models
from django.db.models import F, FloatField
from django.db.models.functions import Cast
from django.utils import timezone

from markets.fields import CreditsField, PriceField
from markets.pricing.arithmetic import ZERO, Count, Curve
from papers.models import Term


class StockQuerySet(models.QuerySet["Stock"]):
    def live(self) -> Self:
        """Keep the open and halted stocks, of which each word has at most one."""
        return self.exclude(status=Stock.Status.RETIRED)

    def in_fields(self, fields: Collection[str]) -> Self:
        """Keep the words of these fields, or all words if no field is given."""
        return self.filter(term__field__in=fields) if fields else self

    def sortable(self) -> Self:
        """Add figures to sort and filter by in SQL, where prices are text. Changes are ratios."""
        price = Cast("price", FloatField())
        return self.alias(
            by_word=F("term__slug"),
            by_price=price,
            by_index=Cast("index", FloatField()),
            by_listing=price / Cast("price_listing_ago", FloatField()),
            by_week=price / Cast("price_week_ago", FloatField()),
            by_month=price / Cast("price_month_ago", FloatField()),
            by_volume=Cast("past_volume", FloatField())
            + Cast("volume_since_listing", FloatField()),
        )


class Stock(models.Model):
    """A word on the market, from its opening to its retirement. Opening it again makes another."""

    class Status(models.TextChoices):
        OPEN = "open"
        HALTED = "halted"
        RETIRED = "retired"

    term = models.ForeignKey(Term, models.PROTECT, related_name="stocks", verbose_name="word")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    note = models.CharField(
        max_length=200, blank=True, help_text="Why it is halted or retired. Readers see this."
    )
    opened_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True, blank=True)

    price = PriceField()
    index = PriceField()
    depth = PriceField()
    opening_index = PriceField()
    day = models.DateField("latest listing", help_text="The last one that the index has taken in.")
    traded = models.BooleanField(default=False)
    volume_since_listing = CreditsField(default=ZERO)

    # What the opening was worked out from. Until someone trades, a change has it done afresh.
    history_version = models.CharField(max_length=80)
    term_counted_at = models.DateTimeField()

    # A summary of the latest ticks, so that a page of prices is one query of one table.
    price_listing_ago = PriceField()
    price_week_ago = PriceField()
    price_month_ago = PriceField()
    past_prices = models.JSONField(default=list)
    past_volume = CreditsField(default=ZERO)

    objects = StockQuerySet.as_manager()

    class Meta:
        verbose_name = "traded word"
        constraints = [
            models.UniqueConstraint(
                fields=["term"], condition=~models.Q(status="retired"), name="one_live_stock"
            ),
        ]

    def __str__(self) -> str:
        return str(self.term)

    @property
    def takes_orders(self) -> bool:
        """Tell whether it is open and up to date. A trade would keep an outdated index."""
        is_current = self.traded or self.term_counted_at == self.term.counted_at
        return self.status == Stock.Status.OPEN and is_current

    @property
    def curve(self) -> Curve:
        return Curve(self.price, self.index, self.depth)

    @property
    def change_listing(self) -> Decimal:
        """Return the price's change in per cent, since just before the latest listing."""
        return self._change_from(self.price_listing_ago)

    @property
    def change_week(self) -> Decimal:
        return self._change_from(self.price_week_ago)

    @property
    def change_month(self) -> Decimal:
        return self._change_from(self.price_month_ago)

    @property
    def sparkline(self) -> list[float]:
        """List about a month of prices, ending with the present one, for drawing only."""
        return [*self.past_prices, float(self.price)]

    @property
    def volume(self) -> Decimal:
        """Return the credits traded over the past week's listings and since."""
        return self.past_volume + self.volume_since_listing

    def _change_from(self, price: Decimal) -> Decimal:
        return (self.price / price - 1) * 100


class Tick(models.Model):
    """What a listing did to a word.

    It repeats the listing's count, because a retired word's counts are rebuilt if its forms change.
    """

    stock = models.ForeignKey(Stock, models.CASCADE, related_name="ticks", db_index=False)
    day = models.DateField()
    papers = models.PositiveIntegerField()
    mentions = models.PositiveIntegerField()
    index = PriceField()
    price_before = PriceField()
    price = PriceField()
    volume = CreditsField(default=ZERO, help_text="Credits traded since the listing before.")
    replayed = models.BooleanField(default=False, help_text="It came before the word opened.")
    market_depth = models.PositiveBigIntegerField(help_text="The setting from then on.")
    floored = models.BooleanField(default=False, help_text="Its pull was at least 1/40.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stock", "day"], name="pulled_once")]

    def __str__(self) -> str:
        return f"{self.stock} on {self.day}"

    @property
    def count(self) -> Count:
        return Count(self.papers, self.mentions)

    @property
    def rate(self) -> Decimal:
        return self.count.rate
