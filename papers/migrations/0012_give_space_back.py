"""Return to the disk the space that the abstracts took. If it is killed, it runs again."""

import sys

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

STATEMENTS = {
    "sqlite": ["VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"],
    "postgresql": ["VACUUM (FULL, ANALYZE) papers_paper"],
}


def vacuum(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    # `restore` makes its empty tables in a transaction, where VACUUM is not allowed.
    if apps.get_model("papers", "Paper").objects.exists():
        sys.stderr.write("Giving the space back to the disk.\n")
        for statement in STATEMENTS[editor.connection.vendor]:
            editor.execute(statement)


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("papers", "0011_compress_abstracts")]

    operations = [migrations.RunPython(vacuum, migrations.RunPython.noop)]
