"""Read every row of a database, or replace every row of one."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, Protocol

from django.apps import apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from django.db.models import Model

from papers.lib.bulk import insert_rows
from papers.lib.transactions import consistent_read
from papers.models import CacheVersion, Category, Term
from papers.search.index import VERSION_NAME as SEARCH_VERSION_NAME

BATCH = 1000

Migrations = Collection[tuple[str, str]]
Row = tuple[Any, ...]
Progress = Callable[[int], None]


class CopyError(Exception):
    """A copy cannot be made. The message is a sentence for the operator."""


class Source(Protocol):
    @property
    def migrations(self) -> Migrations: ...

    def rows(self, model: type[Model]) -> Iterator[Row]:
        """In the order of `columns(model)`."""


@dataclass(frozen=True)
class Snapshot:
    alias: str
    migrations: Migrations
    models: list[type[Model]]

    def rows(self, model: type[Model]) -> Iterator[Row]:
        everything = model._base_manager.using(self.alias).order_by("pk")
        return everything.values_list(*columns(model)).iterator(BATCH)


@contextmanager
def take_snapshot(alias: str = DEFAULT_DB_ALIAS) -> Iterator[Snapshot]:
    """Read a database as it stands at one moment, without making writers wait."""
    with consistent_read(alias):
        loader = MigrationLoader(connections[alias])
        applied = sorted(loader.applied_migrations)
        if not applied:
            raise CopyError("The database is empty, so there is nothing to copy.")
        state = loader.project_state(_known(loader, applied))
        yield Snapshot(alias, applied, _models(state))


def columns(model: type[Model]) -> list[str]:
    return sorted(field.attname for field in model._meta.local_concrete_fields)


def holds_a_site() -> bool:
    """Tell whether the database has any user or paper."""
    tables = set(connection.introspection.table_names()) & {"accounts_user", "papers_paper"}
    with connection.cursor() as cursor:
        return any(cursor.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in tables)


def replace_database(source: Source, progress: Progress) -> int:
    """Make the database hold just what the source holds, or else leave it as it was.

    Return the number of rows. Call `finish_replacing` next.
    """
    copied = 0
    # SQLite can change its tables in a transaction only if it stopped checking keys before it.
    with connection.constraint_checks_disabled(), transaction.atomic():
        models = _models(_make_tables(source.migrations))
        if connection.vendor == "postgresql":
            # A key that a migration has just added is checked at once, perhaps before its target.
            with connection.cursor() as cursor:
                cursor.execute("SET CONSTRAINTS ALL DEFERRED")
        for model in models:
            for count in _fill(model, source.rows(model)):
                copied += count
                progress(copied)
        connection.check_constraints()
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
        # The search index has no model. Without its version, `migrate` builds it.
        CacheVersion.objects.filter(name=SEARCH_VERSION_NAME).delete()
        for name in (
            Category.VERSION_NAME,
            Term.VERSION_NAME,
        ):  # No card cached before this may be used.
            CacheVersion.objects.renew(name)
    return copied


def finish_replacing() -> None:
    """Bring the copy up to this release, and rebuild what is derived from it."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("ANALYZE")
    call_command("migrate", verbosity=0)


def _make_tables(migrations: Migrations) -> ProjectState:
    wanted = _known(MigrationLoader(None), migrations)
    # Other programs' tables may share the database.
    prefixes = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            if table.startswith(prefixes):
                cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    steps = [step for step in plan if (step[0].app_label, step[0].name) in wanted]
    return executor.migrate(wanted, plan=steps)


def _fill(model: type[Model], rows: Iterator[Row]) -> Iterator[int]:
    table = model._meta.db_table
    with connection.cursor() as cursor:  # A migration may have added rows.
        cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
    while batch := list(islice(rows, BATCH)):
        try:
            insert_rows(model, columns(model), batch)
        except DatabaseError as error:
            raise CopyError(f"The database will not take a row of {table}: {error}") from None
        yield len(batch)


def _known(loader: MigrationLoader, migrations: Migrations) -> list[tuple[str, str]]:
    squashed = {key for squash in loader.replacements.values() for key in squash.replaces}
    if unknown := set(migrations) - set(loader.disk_migrations) - squashed:
        raise CopyError(
            f"The data comes from a release that has the migration {'.'.join(min(unknown))}. "
            "Use that release, or a later one."
        )
    return [key for key in migrations if key in loader.graph.nodes]


def _models(state: ProjectState) -> list[type[Model]]:
    everything = state.apps.get_models(include_auto_created=True)
    return [model for model in everything if model._meta.managed and not model._meta.proxy]
