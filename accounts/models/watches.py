"""Store watches, mutes, last visits and private feeds' keys."""

import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

MAX_VALUE_LENGTH = 500


class Kind(models.TextChoices):
    CATEGORY = "category"
    WORD = "word"
    AUTHOR = "author"
    SEARCH = "search"
    RELATED = "related"  # The work related to one of the reader's tags.


class Rule(models.Model):
    """The base of `Watch` and `Mute`: a category, word, author, search or tag."""

    kind = models.CharField(max_length=10, choices=Kind)
    value = models.CharField(
        max_length=MAX_VALUE_LENGTH,
        help_text="A category’s code, a word’s or an author’s slug, or a query.",
    )
    name = models.CharField(
        max_length=MAX_VALUE_LENGTH,
        blank=True,
        help_text="What it was called when the reader chose it.",
    )
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"


class Watch(Rule):
    """Something whose new papers a reader wants to see."""

    MINE = "mine"
    ALL = "all"

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="watches", db_index=False
    )
    scope = models.CharField(
        max_length=MAX_VALUE_LENGTH,
        default=ALL,
        help_text="“all”, “mine” for the reader’s own categories, or codes as in “cs.DC+math”.",
    )
    initials = models.BooleanField(
        default=False, help_text="For an author: “A. Lee” also matches “Ann Lee”, and the reverse."
    )
    coauthor = models.CharField(
        max_length=MAX_VALUE_LENGTH,
        blank=True,
        help_text="For an author: only papers that also bear this name.",
    )
    first_day = models.DateField(
        null=True, blank=True, help_text="The first listing that it brings to the reader’s inbox."
    )

    class Meta:
        verbose_name_plural = "watches"
        constraints = [
            models.UniqueConstraint(fields=["user", "kind", "value"], name="watch_is_unique"),
        ]


class Mute(Rule):
    """Something that a reader wants less of. For a category, that is its cross-lists."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="mutes", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "kind", "value"], name="mute_is_unique"),
        ]


class Visit(models.Model):
    """When Today last gave a reader a new list. The other fields keep what older releases wrote."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="visit"
    )
    seen_at = models.DateTimeField(default=timezone.now)
    new_since = models.DateTimeField(
        default=timezone.now, help_text="When the visit before ended, or the first began."
    )
    is_first = models.BooleanField(default=True)

    def __str__(self) -> str:
        return f"Visit by {self.user}"


def invent_feed_key() -> str:
    return secrets.token_urlsafe(24)


class PrivateFeed(models.Model):
    """The secret in the address of a reader's Atom feed. It opens nothing else."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="private_feed"
    )
    key = models.CharField(max_length=32, unique=True, default=invent_feed_key, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return f"Feed of {self.user}"

    def get_absolute_url(self) -> str:
        return reverse("private-feed", args=[self.key])
