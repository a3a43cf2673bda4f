"""Store what has happened to papers since they were first stored."""

from django.db import models
from django.utils import timezone


class PaperChange(models.Model):
    """A new version, a withdrawal or a publication. Only `papers.storing.ingest` writes these."""

    class Kind(models.TextChoices):
        VERSION = "version"
        WITHDRAWN = "withdrawn"
        PUBLISHED = "published"

    paper = models.ForeignKey("Paper", models.CASCADE, related_name="changes")
    kind = models.CharField(max_length=10, choices=Kind)
    version = models.PositiveSmallIntegerField()
    noticed_at = models.DateTimeField(default=timezone.now, db_index=True)
    detail = models.TextField(
        blank=True, help_text="The former title, the reason for withdrawing, or the journal."
    )
    removed = models.TextField(blank=True, help_text="The sentences that left the abstract.")
    added = models.TextField(blank=True, help_text="The sentences that joined the abstract.")

    def __str__(self) -> str:
        return f"{self.kind} of paper {self.paper_id}"

    @property
    def summary(self) -> str:
        """Say what happened, as in "Version 2, with the same abstract"."""
        if self.kind == self.Kind.PUBLISHED:
            return f"Published: {self.detail}"
        if self.kind == self.Kind.WITHDRAWN:
            return f"Withdrawn: {self.detail}" if self.detail else "Withdrawn"
        abstract = "a changed" if self.removed or self.added else "the same"
        title = f". Its title was “{self.detail}”" if self.detail else ""
        return f"Version {self.version}, with {abstract} abstract{title}"
