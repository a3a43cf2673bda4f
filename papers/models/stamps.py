import secrets
from typing import Any, ClassVar

from django.db import models, transaction


class StampManager(models.Manager["Stamp"]):
    def read(self, name: str) -> str:
        return next(iter(self.filter(name=name).values_list("value", flat=True)), "")

    def renew(self, name: str) -> None:
        self.update_or_create(name=name, defaults={"value": secrets.token_hex(6)})


class Stamp(models.Model):
    """The version of a small table that every process keeps in memory.

    It is random rather than counted, so that a restored database cannot repeat one.
    """

    name = models.CharField(max_length=20, primary_key=True)
    value = models.CharField(max_length=12)

    objects: ClassVar[StampManager] = StampManager()

    def __str__(self) -> str:
        return self.name


class Stamped(models.Model):
    """Renews a stamp when a row changes. Whoever writes in bulk must renew it themselves."""

    STAMP: ClassVar[str]

    class Meta:
        abstract = True

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        Stamp.objects.renew(self.STAMP)

    @transaction.atomic
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        Stamp.objects.renew(self.STAMP)
        return super().delete(*args, **kwargs)
