"""Store API tokens, as hashes."""

from django.conf import settings
from django.db import models
from django.utils import timezone


class ApiToken(models.Model):
    """A key to one reader's account. Only its hash is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)
    ending = models.CharField(max_length=4, default="", editable=False)
    read_only = models.BooleanField(default=False, editable=False)
    # A day and not a time, so that a busy token costs one write a day.
    active_on = models.DateField("last active", default=timezone.localdate, editable=False)

    class Meta:
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name
