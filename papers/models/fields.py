"""Store several texts that nearly repeat each other in one compressed column."""

import json
import zlib
from typing import Any

from django.db import models


class CompressedTextsField(models.Field[Any, Any]):
    """Texts by name, stored as JSON compressed with zlib."""

    def get_internal_type(self) -> str:
        return "BinaryField"

    def get_prep_value(self, value: dict[str, str] | None) -> bytes | None:
        if value is None:
            return None
        return zlib.compress(json.dumps(value, ensure_ascii=False).encode())

    def from_db_value(self, value: bytes | None, *args: Any) -> dict[str, str] | None:
        return None if value is None else _decompress(value)

    def value_to_string(self, obj: models.Model) -> Any:
        return self.value_from_object(obj)  # For `dumpdata`, as a JSONField does.


class StoredInField(models.TextField[str, str]):
    """One of the texts in a `CompressedTextsField`, with no column of its own.

    Read it, set it and name it in `values()` like any field. The database cannot see into it, so
    it takes no lookup or `update()`, and `only()` needs the name of the field that stores it.
    """

    def __init__(self, store: str) -> None:
        super().__init__(editable=False)
        self.store = store

    def get_attname_column(self) -> tuple[str, None]:
        return self.name, None

    def contribute_to_class(
        self, cls: type[models.Model], name: str, private_only: bool = False
    ) -> None:
        super().contribute_to_class(cls, name, private_only=True)  # Migrations leave it out.
        setattr(cls, name, property(self._read, self._write))

    def get_col(self, alias: str, output_field: Any = None) -> Any:
        store: Any = self.model._meta.get_field(self.store)
        return models.ExpressionWrapper(store.get_col(alias), output_field=self)

    def get_lookup(self, lookup_name: str) -> None:
        return None  # Django then raises a FieldError, where SQL would silently match nothing.

    def from_db_value(self, value: bytes | None, *args: Any) -> str | None:
        return None if value is None else _decompress(value).get(self.name, "")

    def _read(self, row: models.Model) -> str:
        return str(getattr(row, self.store).get(self.name, ""))

    def _write(self, row: models.Model, text: str) -> None:
        # A new dictionary, since a copy of the row shares the old one.
        setattr(row, self.store, getattr(row, self.store) | {self.name: text})


def _decompress(value: bytes) -> dict[str, str]:
    texts: dict[str, str] = json.loads(zlib.decompress(value))
    return texts
