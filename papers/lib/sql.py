"""Read with plain SQL: the search index, and the few small queries that nearly every page makes.

Building a queryset takes several times as long as answering one of those. All else uses the ORM.
"""

from typing import Any, TypeVar

from django.db import connection, models

Row = TypeVar("Row", bound=models.Model)


def read_rows(sql: str, *params: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, params)
        return list(cursor.fetchall())


def read_column(sql: str, *params: Any) -> list[Any]:
    return [value for (value,) in read_rows(sql, *params)]


def read_own(model: type[Row], user_id: int) -> list[Row]:
    """Load all of a user's rows of a model."""
    sql = f'SELECT * FROM "{model._meta.db_table}" WHERE user_id = %s'
    return list(model._default_manager.raw(sql, [user_id]))
