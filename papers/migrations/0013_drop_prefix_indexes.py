"""Drop the second index that Django gives a text column on PostgreSQL, to look up its prefixes.

Nothing is found by a prefix of these columns alone.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

INDEXES = {
    "papers_author_slug_806607ae_like": ("papers_author", "slug"),
    "papers_author_family_key_71294cd3_like": ("papers_author", "family_key"),
    "papers_paper_arxiv_id_bba90ae4_like": ("papers_paper", "arxiv_id"),
}


def drop_indexes(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute(f"DROP INDEX IF EXISTS {', '.join(INDEXES)}")


def create_indexes(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        for name, (table, column) in INDEXES.items():
            editor.execute(f"CREATE INDEX {name} ON {table} ({column} varchar_pattern_ops)")


class Migration(migrations.Migration):
    dependencies = [("papers", "0012_give_space_back")]

    operations = [migrations.RunPython(drop_indexes, create_indexes)]
