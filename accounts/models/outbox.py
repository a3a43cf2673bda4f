"""Store mail that is waiting to be sent."""

from django.conf import settings
from django.db import models
from django.utils import timezone


class QueuedMail(models.Model):
    """An unsent mail. It may hold a secret link, so no admin page or backup has it."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="queued_mail"
    )
    address = models.EmailField(blank=True, help_text="Empty in a placeholder.")
    subject = models.TextField(blank=True)
    body = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(
        null=True, default=timezone.now, help_text="Empty once the server has refused the address."
    )
    failures = models.PositiveIntegerField(default=0)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Queued mail {self.pk}"
