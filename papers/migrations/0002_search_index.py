"""The search index, which no model describes. See papers/search/backends/."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

TABLES = {
    "sqlite": [
        """
        CREATE VIRTUAL TABLE papers_search USING fts5(
            title, abstract, comments, authors, labels,
            content = '', tokenize = "ascii tokenchars ':.+#*-'"
        )
        """,
        """
        CREATE TABLE papers_search_entry (
            id integer PRIMARY KEY AUTOINCREMENT,
            paper_id integer NOT NULL UNIQUE,
            checksum integer NOT NULL
        )
        """,
    ],
    "postgresql": [
        """
        CREATE TABLE papers_search (
            paper_id bigint PRIMARY KEY,
            ordinal integer NOT NULL,
            tokens tsvector NOT NULL
        ) WITH (toast_tuple_target = 8160)
        """,
        "CREATE INDEX papers_search_by_token ON papers_search USING gin (tokens)",
        "CREATE INDEX papers_search_by_day ON papers_search (ordinal, paper_id)",
    ],
}


def create_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in TABLES[editor.connection.vendor]:
        editor.execute(statement)


def drop_index(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    editor.execute("DROP TABLE papers_search")
    editor.execute("DROP TABLE IF EXISTS papers_search_entry")
    editor.execute("DELETE FROM papers_stamp WHERE name = 'search'")


class Migration(migrations.Migration):
    dependencies = [("papers", "0001_initial")]

    operations = [migrations.RunPython(create_index, drop_index)]
