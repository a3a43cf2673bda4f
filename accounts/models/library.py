"""Store a reader's saved papers, their tags, and imports."""

from typing import Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from papers.models import Filing, Paper

MAX_TAG_LENGTH = 50


class SavedPaperQuerySet(models.QuerySet["SavedPaper"]):
    def visible(self) -> Self:
        return self.filter(paper__hidden=False)

    def tagged(self, name: str) -> Self:
        return self.filter(Exists(Tag.objects.filter(saved=OuterRef("pk"), name=name)))

    def untagged(self) -> Self:
        return self.filter(~Exists(Tag.objects.filter(saved=OuterRef("pk"))))

    def annotated(self) -> Self:
        return self.filter(Exists(Tag.objects.filter(saved=OuterRef("pk"))) | ~Q(note=""))

    def filed_in(self, category: str) -> Self:
        return self.filter(
            Exists(Filing.objects.filter(paper=OuterRef("paper"), category=category))
        )


class SavedPaper(models.Model):
    """A paper in a reader's library. Only `accounts.library.saving` writes these and their tags."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="saved_papers", db_index=False
    )
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="saves")
    saved_at = models.DateTimeField(default=timezone.now, editable=False)
    note = models.TextField(blank=True)

    objects = SavedPaperQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "paper"], name="paper_is_saved_once")
        ]

    def __str__(self) -> str:
        return f"saved paper {self.pk}"

    @property
    def tag_names(self) -> list[str]:
        return sorted((tag.name for tag in self.tags.all()), key=str.casefold)


class Tag(models.Model):
    """One tag on one saved paper. Within a library a tag has one spelling."""

    saved = models.ForeignKey(SavedPaper, models.CASCADE, related_name="tags", db_index=False)
    name = models.CharField(max_length=MAX_TAG_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["saved", "name"], name="tag_is_given_once")]

    def __str__(self) -> str:
        return self.name


class LibraryImport(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="imports")
    source = models.CharField(max_length=100)
    # Of the form that was sent, so that sending it twice imports once.
    fingerprint = models.UUIDField(null=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False, db_index=True)
    unlisted = models.PositiveIntegerField(
        default=0, db_default=0, help_text="Entries without an id that were too many to list."
    )

    def __str__(self) -> str:
        return f"import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("library-import-report", args=[self.pk])


class ImportUpload(models.Model):
    """A long text that waits to be read in the background, and is then deleted."""

    batch = models.OneToOneField(LibraryImport, models.CASCADE, related_name="upload")
    tags = models.JSONField(default=list, blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(default=timezone.now)
    text = models.TextField()

    def __str__(self) -> str:
        return f"upload of import {self.batch_id}"


class ImportItem(models.Model):
    """One reference in an import, and what became of it."""

    class Status(models.TextChoices):
        SAVED = "saved"
        ALREADY = "already", "Already in your library"
        WAITING = "waiting", "Waiting to be fetched"
        NO_ID = "no_id", "No arXiv id"
        NOT_FOUND = "not_found", "Not found"
        FAILED = "failed", "Could not be added"

    batch = models.ForeignKey(LibraryImport, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField()
    label = models.TextField(help_text="What the reader will know it by.")
    arxiv_id = models.CharField("arXiv id", max_length=32, blank=True)
    tags = models.JSONField(default=list, blank=True)
    note = models.TextField(blank=True)
    status = models.CharField(max_length=10, choices=Status)
    remark = models.TextField(blank=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True, blank=True, help_text="Empty if it needed no fetch.")

    class Meta:
        indexes = [
            models.Index(fields=["position"], condition=Q(status="waiting"), name="waiting_imports")
        ]

    def __str__(self) -> str:
        return f"item {self.position} of import {self.batch_id}"
