"""Load the categories and words that come with the site."""

import csv
from importlib.resources import files
from typing import Any

from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from papers.catalogue.term_validation import choose_slug, identify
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


def read_shipped_terms() -> list[Term]:
    """Return the words that come with the site, unsaved."""
    return [
        Term(
            slug=choose_slug(row["word"], taken=()),
            name=row["word"],
            forms=_split(row["forms"]),
            exceptions=_split(row["except"]),
            case_sensitive=bool(row["case_sensitive"]),
            field=row["field"],
            only_in=_split(row["only_in"]),
            opens_itself=True,
        )
        for row in _read("words.csv")
    ]


def _add_terms() -> None:
    """Add each shipped word, unless the site has a word of that name or with that as a form."""
    stored = list(Term.objects.all())
    slugs = {term.slug for term in stored}
    forms = {identify(form) for term in stored for form in term.as_word().forms}
    new = [t for t in read_shipped_terms() if t.slug not in slugs and identify(t.name) not in forms]
    counted_at = None if Paper.objects.exists() else timezone.now()
    for term in new:
        term.counted_at = counted_at
    if Term.objects.bulk_create(new):
        CacheVersion.objects.renew(Term.VERSION_NAME)


def _split(cell: str) -> list[str]:
    return cell.split("|") if cell else []
