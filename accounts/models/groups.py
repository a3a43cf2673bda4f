"""Store reading groups: their members, suggested papers, votes, comments, watches and chat."""

import secrets
from datetime import UTC, date, datetime, timedelta
from typing import Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.db.models import Count, Q
from django.urls import reverse
from django.utils import timezone

from accounts.models.digests import Weekday
from accounts.models.watches import Kind, Rule, Watch
from accounts.timezones import validate_time_zone
from papers.lib.locks import lock
from papers.models import Paper

MAX_NAME_LENGTH = 80
MAX_REASON_LENGTH = 300
MAX_ADDRESS_LENGTH = 1000


def invent_group_id() -> int:
    """Return twelve random digits, so that an id says nothing about other groups."""
    return 10**11 + secrets.randbelow(9 * 10**11)


def invent_invite_code() -> str:
    return secrets.token_hex(16)


def lock_group(group_id: int) -> None:
    """Make a group's writers take turns. It is locked by name, since one of them may delete it."""
    lock(f"group {group_id}")


class ReadingGroup(models.Model):
    """A lab or journal club. Only its members can tell that it exists."""

    id = models.BigIntegerField(primary_key=True, default=invent_group_id, editable=False)
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    invite_code = models.CharField(
        max_length=32, unique=True, default=invent_invite_code, editable=False
    )
    meeting_weekday = models.PositiveSmallIntegerField(choices=Weekday, null=True, blank=True)
    meeting_time = models.TimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC", validators=[validate_time_zone])
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("group", args=[self.pk])

    @property
    def invite_url(self) -> str:
        return settings.SITE_URL + reverse("group-invite", args=[self.invite_code])

    @property
    def today(self) -> date:
        return timezone.localdate(timezone=ZoneInfo(self.time_zone))

    @property
    def next_meeting(self) -> datetime | None:
        """Return when the group next meets, in its own time zone."""
        if self.meeting_weekday is None or self.meeting_time is None:
            return None
        day = self.today + timedelta((self.meeting_weekday - self.today.weekday()) % 7)
        start = datetime.combine(day, self.meeting_time, ZoneInfo(self.time_zone))
        return start if start.astimezone(UTC) > timezone.now() else start + timedelta(weeks=1)


class Membership(models.Model):
    group = models.ForeignKey(ReadingGroup, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    is_owner = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "user"], name="reader_joins_once"),
            models.UniqueConstraint(
                fields=["group"], condition=Q(is_owner=True), name="group_has_one_owner"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.group}"

    def end(self) -> None:
        """Leave the group, in a transaction, taking back votes and offers to present.

        If it was the owner, the member of longest standing takes over. An empty group is deleted.
        """
        lock_group(self.group_id)
        agenda = Suggestion.objects.filter(group=self.group_id, discussed_on=None)
        Vote.objects.filter(suggestion__in=agenda, user=self.user_id).delete()
        agenda.filter(presenter=self.user_id).update(presenter=None)
        self.delete()
        owner = Membership.objects.filter(group=self.group_id).order_by("-is_owner", "pk").first()
        if owner is None:
            ReadingGroup.objects.filter(pk=self.group_id).delete()
        else:
            Membership.objects.filter(pk=owner.pk).update(is_owner=True)


class SuggestionQuerySet(models.QuerySet["Suggestion"]):
    def visible(self) -> Self:
        return self.filter(paper__hidden=False)

    def with_counts(self) -> Self:
        """Add `vote_count`, and load the readers whom a suggestion names."""
        counted = self.visible().annotate(vote_count=Count("votes"))
        return counted.select_related("suggested_by", "presenter")

    def agenda(self) -> Self:
        """Keep the undiscussed papers: the most votes first, and then the longest waiting."""
        return self.with_counts().filter(discussed_on=None).order_by("-vote_count", "id")

    def archive(self) -> Self:
        return self.with_counts().exclude(discussed_on=None).order_by("-discussed_on", "id")


class Suggestion(models.Model):
    """A paper on a group's agenda or, once discussed, in its archive."""

    group = models.ForeignKey(
        ReadingGroup, models.CASCADE, related_name="suggestions", db_index=False
    )
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="suggestions")
    suggested_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="suggestions"
    )
    reason = models.CharField(max_length=MAX_REASON_LENGTH, blank=True)
    presenter = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="presentations"
    )
    discussed_on = models.DateField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    objects = SuggestionQuerySet.as_manager()

    vote_count: int  # Set by `with_counts`.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["group", "paper"], name="paper_is_suggested_once")
        ]

    def __str__(self) -> str:
        return f"suggestion {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("group-paper", args=[self.group_id, self.paper.arxiv_id])


class Vote(models.Model):
    suggestion = models.ForeignKey(Suggestion, models.CASCADE, related_name="votes", db_index=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="votes")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["suggestion", "user"], name="member_votes_once")
        ]

    def __str__(self) -> str:
        return f"vote {self.pk}"


class Comment(models.Model):
    suggestion = models.ForeignKey(Suggestion, models.CASCADE, related_name="comments")
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="comments")
    text = models.TextField(help_text="As it was typed, with any TeX.")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return f"comment {self.pk}"


class GroupWatch(Rule):
    """Something whose new papers a group wants to see."""

    group = models.ForeignKey(ReadingGroup, models.CASCADE, related_name="watches", db_index=False)
    initials = models.BooleanField(default=False)

    class Meta:
        verbose_name_plural = "group watches"
        constraints = [
            models.UniqueConstraint(fields=["group", "kind", "value"], name="group_watch_is_unique")
        ]

    def as_watch(self) -> Watch:
        """Return an unsaved reader's watch that matches the same papers."""
        return Watch(
            pk=self.pk,
            kind=self.kind,
            value=self.value,
            name=self.name,
            initials=self.initials,
            scope=Watch.MINE if self.kind == Kind.WORD else Watch.ALL,
        )


class Webhook(models.Model):
    """Where a group's chat takes posts, and how far the posting has got."""

    group = models.OneToOneField(
        ReadingGroup, models.CASCADE, primary_key=True, related_name="webhook"
    )
    address = models.CharField(
        max_length=MAX_ADDRESS_LENGTH, editable=False, help_text="A secret: never show or log it."
    )
    listing_day = models.DateField(null=True, help_text="The last listing that was posted.")
    meeting_day = models.DateField(null=True, help_text="The last meeting whose agenda was posted.")
    test_is_wanted = models.BooleanField(default=False)
    retry_at = models.DateTimeField(null=True)
    outcome = models.TextField(blank=True, help_text="What became of the last post.")
    outcome_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"webhook of group {self.pk}"

    @property
    def host(self) -> str:
        return urlsplit(self.address).netloc
