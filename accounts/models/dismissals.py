"""Store the papers that readers marked "Not interested"."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from papers.models import Paper


class Dismissal(models.Model):
    """A reader's "Not interested" in one paper."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="dismissals", db_index=False
    )
    paper = models.ForeignKey(Paper, models.CASCADE, related_name="dismissals")
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "paper"], name="paper_is_dismissed_once")
        ]

    def __str__(self) -> str:
        return f"dismissal {self.pk}"
