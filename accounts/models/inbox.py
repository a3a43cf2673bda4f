"""Store what each reader has read, and the order in which their papers were shown."""

from django.conf import settings
from django.db import models
from django.utils import timezone


class Inbox(models.Model):
    """What a reader has read. Only `accounts.inbox.read_state` writes it."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="inbox"
    )
    read = models.BinaryField(default=b"", help_text="The past month’s read papers, packed.")
    emptied_on = models.DateField(
        null=True, blank=True, help_text="The latest listing when the reader last emptied it."
    )
    seen_change = models.PositiveBigIntegerField(
        default=0, help_text="The id of the last change to a saved paper that they are done with."
    )
    seen_suggestion = models.PositiveBigIntegerField(
        default=0, help_text="The id of the last suggestion in a group that they are done with."
    )

    # What Undo needs: the papers that the last "Done" marked, and the three fields as they were.
    last_marked = models.BinaryField(default=b"")
    emptied_on_before = models.DateField(null=True, blank=True)
    seen_change_before = models.PositiveBigIntegerField(default=0)
    seen_suggestion_before = models.PositiveBigIntegerField(default=0)

    class Meta:
        verbose_name_plural = "inboxes"

    def __str__(self) -> str:
        return f"Inbox of {self.user}"


class InboxSnapshot(models.Model):
    """A ranked list as it was shown, so that Back, paging and "Done" all mean that same list."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="inbox_snapshots"
    )
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    day = models.DateField(null=True, blank=True, help_text="Empty for all that was unread.")
    latest_listing = models.DateField()
    fingerprint = models.CharField(
        max_length=64, blank=True, help_text="Of all that its ranking depends on."
    )
    entries = models.BinaryField(help_text="Compressed JSON.")

    def __str__(self) -> str:
        return f"snapshot {self.pk}"
