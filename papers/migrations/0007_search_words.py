"""The search index's list of words, which no model describes. See papers/search/lexicon.py."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

TABLES = {
    "sqlite": """
        CREATE TABLE papers_search_word (
            stem text, token text, papers integer NOT NULL, PRIMARY KEY (stem, token)
        ) WITHOUT ROWID
    """,
    # The spare room lets a count change without touching the primary key's index.
    "postgresql": """
        CREATE TABLE papers_search_word (
            stem text COLLATE "C", token text COLLATE "C", papers integer NOT NULL,
            PRIMARY KEY (stem, token)
        ) WITH (fillfactor = 80)
    """,
}


def create_words(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute(TABLES[editor.connection.vendor])


def drop_words(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("DROP TABLE papers_search_word")
    editor.execute("DELETE FROM papers_stamp WHERE name = 'search'")


class Migration(migrations.Migration):
    dependencies = [("papers", "0006_outages_and_history")]

    operations = [migrations.RunPython(create_words, drop_words)]
