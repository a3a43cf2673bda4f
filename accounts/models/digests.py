"""Store readers' digest settings, and a record of each digest."""

import secrets
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone

# No send takes this long, so by then its sender has died.
LONGEST_SEND = timedelta(minutes=10)


class Frequency(models.TextChoices):
    DAILY = "daily"
    WEEKLY = "weekly"
    OFF = "off"


class Weekday(models.IntegerChoices):
    MONDAY = 0
    TUESDAY = 1
    WEDNESDAY = 2
    THURSDAY = 3
    FRIDAY = 4
    SATURDAY = 5
    SUNDAY = 6


class Trouble(models.TextChoices):
    """The reason why a mail was certainly not sent."""

    SERVER = "server", "The mail server is not taking mail"
    RELAY = "relay", "The mail server will not pass our mail on"
    DEFERRED = "deferred", "This message could not be sent for now"
    REFUSED = "refused", "The mail server refused this message or its address"


class Subscription(models.Model):
    """When a reader wants digests, and how far they have got. With no row, the defaults apply."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="subscription"
    )
    frequency = models.CharField(max_length=10, choices=Frequency, default=Frequency.DAILY)
    hour = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MaxValueValidator(23)],
        help_text="On the reader’s clock. Empty: as soon as the listing is counted.",
    )
    weekday = models.PositiveSmallIntegerField(choices=Weekday, default=Weekday.MONDAY)

    turn = models.PositiveIntegerField(
        default=0, help_text="Rises with every change, so that only one sender can claim a digest."
    )
    due_at = models.DateTimeField(null=True, blank=True, help_text="If it keeps to a clock.")
    zone = models.CharField(max_length=64, blank=True, help_text="The time zone of that clock.")
    edition = models.DateTimeField(
        null=True, blank=True, help_text="When the newest listing that it has dealt with was ready."
    )
    starts_at = models.DateTimeField(
        null=True, blank=True, help_text="Papers that arrived earlier are never sent."
    )
    covered_until = models.DateTimeField(
        null=True, blank=True, help_text="What had arrived by then has been dealt with."
    )
    fingerprint = models.CharField(
        max_length=16, blank=True, help_text="Of the watchlist, as it was then."
    )

    trouble = models.CharField(max_length=10, choices=Trouble, blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    failed_address = models.EmailField(blank=True)
    retry_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Digests for {self.user}"


class DigestQuerySet(models.QuerySet["Digest"]):
    def gone(self) -> Self:
        """Keep the digests that were sent, or may have been. Their papers are never sent again."""
        return self.exclude(status=Digest.Status.FAILED)

    def abandoned(self) -> Self:
        cut_off = timezone.now() - LONGEST_SEND
        return self.filter(status=Digest.Status.SENDING, created_at__lt=cut_off)


def invent_digest_key() -> str:
    return secrets.token_hex(6)


class Digest(models.Model):
    """One mail. The row is written before the mail goes, and its outcome after."""

    class Status(models.TextChoices):
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed", "Failed"
        UNKNOWN = "unknown", "Outcome unknown"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="digests")
    created_at = models.DateTimeField(default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.SENDING)
    attempt = models.PositiveIntegerField(default=1)
    address = models.EmailField()
    subject = models.TextField()
    papers = models.PositiveIntegerField()
    size = models.PositiveIntegerField(help_text="Of the whole message, in bytes.")
    error = models.TextField(blank=True)
    paper_ids = models.JSONField(help_text="Those that it showed, and those that it linked to.")
    # Names it in its own links, which are written before it has an id.
    key = models.CharField(max_length=12, default=invent_digest_key, editable=False)

    objects = DigestQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["status", "created_at"], name="digests_by_status")]

    def __str__(self) -> str:
        return f"Digest for {self.user} of {self.created_at:%Y-%m-%d}"
