"""Store the fetcher's state between attempts. See docs/operators/fetching.md."""

from typing import ClassVar

from django.db import models
from django.utils import timezone


class Source(models.TextChoices):
    FEEDS = "feeds", "Atom feeds"
    OAI = "oai", "OAI-PMH"


class FetchStateManager(models.Manager["FetchState"]):
    def load(self) -> "FetchState":
        return self.get_or_create(pk=1)[0]


class FetchState(models.Model):
    """The one row that says where fetching stands."""

    first_day = models.DateField(null=True, help_text="Every listing from this day on is wanted.")
    harvest_since = models.DateField(null=True, help_text="Where an unfinished harvest began.")
    harvest_reached = models.DateField(null=True, help_text="Where that harvest can resume.")
    reread_at = models.DateTimeField(null=True, help_text="When the past week was last re-read.")
    next_attempt_at = models.DateTimeField(null=True)
    retries = models.PositiveIntegerField(default=0, help_text="Attempts that left work undone.")
    paused_until = models.DateTimeField(null=True, help_text="As arXiv asked, by Retry-After.")
    forbidden = models.BooleanField(default=False, help_text="arXiv answered 403.")
    unreachable = models.BooleanField(default=False)
    error = models.TextField(blank=True)
    progress = models.TextField(blank=True)
    fraction = models.FloatField(null=True)
    history_days = models.PositiveIntegerField(
        default=365, help_text="How far back to fill the history, unless HISTORY_DAYS is set."
    )
    filling_history = models.BooleanField(
        default=False, help_text="The lease was last taken to fill the history."
    )
    history_error = models.TextField(blank=True)
    history_retry_at = models.DateTimeField(null=True)

    objects: ClassVar[FetchStateManager] = FetchStateManager()

    def __str__(self) -> str:
        return "The state of fetching"

    @property
    def is_paused(self) -> bool:
        return self.paused_until is not None and timezone.now() < self.paused_until

    def record(self, **values: object) -> None:
        """Write these fields alone, since a curator may have changed others."""
        for name, value in values.items():
            setattr(self, name, value)
        self.save(update_fields=list(values))


class Fetch(models.Model):
    """One attempt to fetch what was due."""

    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, help_text="Empty if it is running, or was killed.")
    requests = models.PositiveIntegerField(default=0)
    added = models.PositiveIntegerField("papers added", default=0)
    updated = models.PositiveIntegerField("papers updated", default=0)
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "fetches"

    def __str__(self) -> str:
        return f"Fetch of {self.started_at:%Y-%m-%d %H:%M} UTC"


class Outage(models.Model):
    """A source that is failing. The row is deleted when the source answers again."""

    class Kind(models.TextChoices):
        FAILING = "failing"
        THROTTLED = "throttled", "Answering 406"
        REFUSED = "refused", "Answering 406 for a long time"
        CLOCK = "clock", "Our clock is wrong"

    source = models.CharField(max_length=10, choices=Source, primary_key=True)
    kind = models.CharField(max_length=10, choices=Kind)
    since = models.DateTimeField()
    is_serious = models.BooleanField(default=False, help_text="The operator should know of it.")
    is_mailed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.get_source_display()


class PaperRequest(models.Model):
    """A paper that a reader wants from arXiv. The row is deleted once the paper is stored."""

    arxiv_id = models.CharField("arXiv id", max_length=32, unique=True)
    due_at = models.DateTimeField(
        default=timezone.now, help_text="When to try it or, after a failure, to forget it."
    )
    failure = models.TextField(blank=True, help_text="Why it could not be fetched.")

    def __str__(self) -> str:
        return self.arxiv_id


class Block(models.Model):
    """A listing's run of ids: those above the previous block, up to `last_id`."""

    day = models.DateField(primary_key=True)
    last_id = models.CharField(max_length=32)
    first_id = models.CharField(
        max_length=32, blank=True, help_text="The lowest id that cannot be an earlier day's."
    )
    harvested_id = models.CharField(
        max_length=32, blank=True, help_text="The highest of its ids that OAI-PMH has sent."
    )

    def __str__(self) -> str:
        return f"{self.day} up to {self.last_id}"


class Lease(models.Model):
    """A lock that one process at a time holds. With no holder, it is free once it expires."""

    name = models.CharField(max_length=20, primary_key=True)
    holder = models.CharField(max_length=300, blank=True)
    expires_at = models.DateTimeField(default=timezone.now)
    changes = models.PositiveBigIntegerField(default=0)
    reader_waiting = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name


class SetAside(models.Model):
    """A record that could not be taken as it came. The row goes once the record comes right."""

    arxiv_id = models.CharField("arXiv id", max_length=32, blank=True)
    source = models.CharField(max_length=10, choices=Source)
    reason = models.CharField(max_length=300)
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "set-aside record"
        constraints = [
            models.UniqueConstraint(fields=["arxiv_id", "source", "reason"], name="set_aside_once")
        ]

    def __str__(self) -> str:
        return self.arxiv_id or "A record with no id"
