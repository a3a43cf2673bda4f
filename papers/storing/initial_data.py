"""Load the categories and words that come with the site."""

import csv
from importlib.resources import files
from typing import Any

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from django.utils.text import slugify

from papers.models import CacheVersion, Category, Paper, Term


def add_shipped_data(**kwargs: Any) -> None:
    """After `migrate`, add the rows that are missing. What a curator has edited is left alone."""
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes("papers")):
        return  # The tables are not those of today's models.
    with transaction.atomic():
        _add_categories()
        _add_terms()


def _read(name: str) -> list[dict[str, str]]:
    with files("papers").joinpath("data", name).open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def _add_categories() -> None:
    known = set(Category.objects.values_list("code", flat=True))
    if Category.objects.bulk_create(
        Category(
            code=row["code"],
            name=row["short_name"] or row["full_name"],
            full_name=row["full_name"],
            group=row["group"],
            active=not row["closed"],
            same_as_id=row["same_as"] or None,
        )
        for row in _read("categories.csv")
        if row["code"] not in known
    ):
        CacheVersion.objects.renew(Category.VERSION_NAME)


def _add_terms() -> None:
    known = set(Term.objects.values_list("slug", flat=True))
    counted_at = None if Paper.objects.exists() else timezone.now()
    if Term.objects.bulk_create(
        Term(
            slug=slugify(row["word"]),
            name=row["word"],
            forms=row["forms"].split("|") if row["forms"] else [],
            exceptions=row["except"].split("|") if row["except"] else [],
            case_sensitive=bool(row["case_sensitive"]),
            field=row["field"],
            opens_itself=True,
            counted_at=counted_at,
        )
        for row in _read("words.csv")
        if slugify(row["word"]) not in known
    ):
        CacheVersion.objects.renew(Term.VERSION_NAME)
