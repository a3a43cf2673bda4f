"""Store which reader proposed which word."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from papers.models.rising import Proposal

MAX_REASON_LENGTH = 300


class Nomination(models.Model):
    """One reader's wish that a word be added. Only curators see the reason."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="nominations", db_index=False
    )
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="nominations")
    reason = models.CharField(max_length=MAX_REASON_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "proposal"], name="nominated_once")]

    def __str__(self) -> str:
        return f"{self.proposal}, from {self.user}"
