"""Store the versions that tell each process when its cached data is out of date."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, ClassVar

from django.db import models, transaction

from papers.lib.sql import read_rows

_remembered: ContextVar[dict[str, str]] = ContextVar("versions")


@contextmanager
def remembering_versions() -> Iterator[None]:
    token = _remembered.set({})
    try:
        yield
    finally:
        _remembered.reset(token)


class CacheVersionManager(models.Manager["CacheVersion"]):
    def read_all(self) -> dict[str, str]:
        versions = dict(read_rows("SELECT name, value FROM papers_stamp"))
        _remembered.get({}).update(versions)
        return versions

    def read(self, name: str) -> str:
        return self.read_all().get(name, "")

    def recall(self, name: str) -> str:
        """Return a version as last read within `remembering_versions()`, or else read it now."""
        return (_remembered.get({}) or self.read_all()).get(name, "")

    @transaction.atomic
    def renew(self, name: str) -> None:
        _remembered.get({}).clear()
        version = self.model(name=name, value=secrets.token_hex(6))
        self.bulk_create(
            [version], update_conflicts=True, unique_fields=["name"], update_fields=["value"]
        )


class CacheVersion(models.Model):
    """The version of something that is cached, which tells every process when to drop its copy.

    It is random rather than counted, so that a restored database cannot repeat one.
    """

    # Renewed when a paper is stored or changed, a listing is counted, or prices are settled.
    CONTENT = "edition"

    name = models.CharField(max_length=20, primary_key=True)
    value = models.CharField(max_length=12)

    objects: ClassVar[CacheVersionManager] = CacheVersionManager()

    class Meta:
        db_table = "papers_stamp"

    def __str__(self) -> str:
        return self.name


class Versioned(models.Model):
    """A model that renews its cache version on save and delete. Bulk writers must renew it."""

    VERSION_NAME: ClassVar[str]

    class Meta:
        abstract = True

    @transaction.atomic
    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        CacheVersion.objects.renew(self.VERSION_NAME)

    @transaction.atomic
    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        CacheVersion.objects.renew(self.VERSION_NAME)
        return super().delete(*args, **kwargs)
