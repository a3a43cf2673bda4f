"""Store each day's listing, and the spans of days that were back-filled or imported."""

from datetime import date
from typing import Self

from django.db import models
from django.utils import timezone


class ListingQuerySet(models.QuerySet["Listing"]):
    def with_counts(self) -> Self:
        return self.filter(status__in=[Listing.Status.COUNTED, Listing.Status.IMPORTED])

    def last_counted_day(self) -> date | None:
        return self.with_counts().order_by("-day").values_list("day", flat=True).first()

    def to_settle(self) -> Self:
        """Keep the listings that move money, whether or not they have settled yet."""
        return self.filter(status=Listing.Status.COUNTED, is_history=False)


class Listing(models.Model):
    """One day's new papers, across all of arXiv."""

    class Status(models.TextChoices):
        INCOMPLETE = "incomplete"
        COUNTED = "counted"
        NONE = "none", "No listing"
        IMPORTED = "imported"

    day = models.DateField(primary_key=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.INCOMPLETE)
    reason = models.TextField(blank=True, help_text="Why it has this status.")
    is_history = models.BooleanField(
        default=False, help_text="It can shape opening prices, but never settles."
    )
    counted_papers = models.PositiveIntegerField(default=0)
    counted_at = models.DateTimeField(null=True, blank=True)
    missing_ids = models.PositiveIntegerField(
        default=0, help_text="Ids in its run that no source has sent."
    )
    alerted_at = models.DateTimeField(
        null=True, blank=True, help_text="When the operator was told that it is overdue."
    )

    objects = ListingQuerySet.as_manager()

    def __str__(self) -> str:
        return self.day.isoformat()


class Backfill(models.Model):
    """A back-fill or an import: a span of days that comes as history rather than as news."""

    class Kind(models.TextChoices):
        IMPORT = "import"
        FIRST = "first", "First back-fill"
        EARLIER = "earlier", "Earlier days"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.IMPORT)
    first_day = models.DateField()
    last_day = models.DateField()
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        verbose_name = "back-fill"

    def __str__(self) -> str:
        return f"{self.first_day} to {self.last_day}"
