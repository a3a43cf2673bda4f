from django.conf import settings
from django.db import models
from django.utils import timezone


class Watch(models.Model):
    """Something whose new papers a reader wants to see."""

    class Kind(models.TextChoices):
        CATEGORY = "category"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="watches")
    kind = models.CharField(max_length=10, choices=Kind)
    value = models.CharField(max_length=300)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name_plural = "watches"
        constraints = [
            models.UniqueConstraint(fields=["user", "kind", "value"], name="watch_is_unique"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"
