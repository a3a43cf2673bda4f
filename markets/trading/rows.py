"""Reading and writing one row in plain SQL, for the dozen statements that fill an order.

The ORM spends longer building each of these than the database does running it. Use it for all else.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, models

Row = TypeVar("Row", bound=models.Model)


def find_row(model: type[Row], where: str, *params: object, lock: bool = False) -> Row | None:
    """A row that meets the condition, which is SQL with `%s` for each parameter."""
    sql = f"SELECT * FROM {model._meta.db_table} WHERE {where} LIMIT 1"
    if lock and connection.features.has_select_for_update:
        sql += " FOR NO KEY UPDATE"
    return next(iter(model._default_manager.raw(sql, params)), None)


def insert_row(row: models.Model) -> None:
    columns, values = _prepare(row, [f for f in row._meta.concrete_fields if not f.primary_key])
    names, marks = ", ".join(columns), ", ".join(["%s"] * len(columns))
    sql = f"INSERT INTO {row._meta.db_table} ({names}) VALUES ({marks}) RETURNING id"
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        (row.pk,) = cursor.fetchone()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update_row(row: models.Model, *names: str) -> None:
    columns, values = _prepare(row, [f for f in row._meta.concrete_fields if f.name in names])
    changes = ", ".join(f"{column} = %s" for column in columns)
    sql = f"UPDATE {row._meta.db_table} SET {changes} WHERE id = %s"
    with connection.cursor() as cursor:
        cursor.execute(sql, [*values, row.pk])


def _prepare(
    row: models.Model, fields: Sequence["models.Field[Any, Any]"]
) -> tuple[list[str], list[Any]]:
    database = connections[DEFAULT_DB_ALIAS]
    return (
        [f'"{field.column}"' for field in fields],
        [field.get_db_prep_save(getattr(row, field.attname), database) for field in fields],
    )
