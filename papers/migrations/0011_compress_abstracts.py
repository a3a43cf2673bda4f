"""Move an abstract's typeset forms into one column, in one transaction: a kill loses nothing."""

import sys

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from papers.models.fields import CompressedTextsField

COLUMNS = ["abstract_html", "abstract_text"]
BATCH = 2000
# Emptying the old columns spares SQLite from copying them as it drops each.
COMPRESS = """
    UPDATE papers_paper SET abstracts = %s, abstract_html = '', abstract_text = '' WHERE id = %s
"""


def compress(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    papers = apps.get_model("papers", "Paper").objects.order_by("pk")
    pack = CompressedTextsField().get_prep_value
    total, done, last = papers.count(), 0, 0
    while batch := list(papers.filter(pk__gt=last).values("pk", *COLUMNS)[:BATCH]):
        rows = [(pack({name: row[name] for name in COLUMNS}), row["pk"]) for row in batch]
        with editor.connection.cursor() as cursor:
            cursor.executemany(COMPRESS, rows)
        done, last = done + len(batch), batch[-1]["pk"]
        sys.stderr.write(f"Compressing abstracts: {done:,} of {total:,}\n")


def expand(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    papers = apps.get_model("papers", "Paper").objects
    for pk in list(papers.values_list("pk", flat=True)):
        papers.filter(pk=pk).update(**papers.get(pk=pk).abstracts)


class Migration(migrations.Migration):
    dependencies = [("papers", "0010_view_paper_requests")]

    operations = [
        migrations.AddField("paper", "abstracts", CompressedTextsField(null=True)),
        migrations.RunPython(compress, expand),
        # Only a column that may be blank can be added again, on the way back.
        *(migrations.AlterField("paper", name, models.TextField(blank=True)) for name in COLUMNS),
        *(migrations.RemoveField("paper", name) for name in COLUMNS),
        migrations.AlterField(
            "paper", "abstracts", CompressedTextsField(default=dict, editable=False)
        ),
    ]
