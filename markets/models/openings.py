"""Store which reader opened which word."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from papers.models import Term


class Opening(models.Model):
    """A reader's opening of a word for trading, which counts towards their daily limit."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="openings")
    term = models.ForeignKey(Term, models.CASCADE, related_name="openings", verbose_name="word")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.term}, opened by {self.user}"
