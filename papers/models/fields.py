"""Store several texts that nearly repeat each other in one compressed column."""

import json
import zlib
from collections.abc import Iterable
from typing import Any, NoReturn, cast

from django.core.exceptions import FieldError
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

    Read it, set it and select it like any field. The database cannot see into it, so any other
    use in a query raises `FieldError`, where SQL would silently give a wrong answer.
    """

    def __init__(self, store: str, *, plain: str) -> None:
        super().__init__(editable=False)
        self.store = store
        self.plain = plain  # A column to suggest for queries.

    def get_attname_column(self) -> tuple[str, None]:
        return self.name, None

    def contribute_to_class(
        self, cls: type[models.Model], name: str, private_only: bool = False
    ) -> None:
        super().contribute_to_class(cls, name, private_only=True)  # Migrations leave it out.
        setattr(cls, name, property(self._read, self._write))

    def get_col(self, alias: str, output_field: Any = None) -> Any:
        store: Any = self.model._meta.get_field(self.store)
        return _SelectOnly(store.get_col(alias), output_field=self)

    def get_lookup(self, lookup_name: str) -> NoReturn:
        self.refuse()

    def get_db_prep_save(self, value: Any, connection: Any) -> NoReturn:
        self.refuse()

    def refuse(self) -> NoReturn:
        raise FieldError(
            f"{self.name} is stored compressed, so the database cannot filter, sort, compute or "
            f"update by it. Query `{self.plain}` instead, or read it in Python. To change it, "
            "set it on a row and call save()."
        )

    def from_db_value(self, value: bytes | None, *args: Any) -> str | None:
        return None if value is None else _decompress(value).get(self.name, "")

    def _read(self, row: models.Model) -> str:
        return str(getattr(row, self.store).get(self.name, ""))

    def _write(self, row: models.Model, text: str) -> None:
        # A new dictionary, since a copy of the row shares the old one.
        setattr(row, self.store, getattr(row, self.store) | {self.name: text})


class _SelectOnly(models.ExpressionWrapper[Any]):
    """A `StoredInField` in a query, which may only be one of the query's results."""

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        results = [*compiler.query.select, *compiler.query.annotation_select.values()]
        if not any(self is result for result in results):
            cast(StoredInField, self.output_field).refuse()
        return super().as_sql(compiler, connection)


def name_stores(model: type[models.Model], names: Iterable[Any]) -> list[Any]:
    """Replace the name of each `StoredInField` with that of the field that stores it."""
    stores = {f.name: f.store for f in model._meta.private_fields if isinstance(f, StoredInField)}
    return list(dict.fromkeys(stores.get(name, name) for name in names))


def _decompress(value: bytes) -> dict[str, str]:
    texts: dict[str, str] = json.loads(zlib.decompress(value))
    return texts
