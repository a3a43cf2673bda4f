"""Return to the disk the space that the abstracts took. If it is killed, it runs again."""

import sys
from contextlib import suppress

from django.apps.registry import Apps
from django.db import OperationalError, migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

STATEMENTS = {
    "sqlite": ["PRAGMA page_size = 16384", "VACUUM", "PRAGMA journal_mode = WAL"],
    "postgresql": ["VACUUM (FULL, ANALYZE) papers_paper"],
}


def vacuum(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    # `restore` makes its empty tables in a transaction, where VACUUM is not allowed.
    if apps.get_model("papers", "Paper").objects.exists():
        sys.stderr.write("Giving the space back to the disk.\n")
        if editor.connection.vendor == "sqlite":
            # Pages can be resized only outside WAL mode, which another open connection prevents.
            with suppress(OperationalError):
                editor.execute("PRAGMA journal_mode = DELETE")
        for statement in STATEMENTS[editor.connection.vendor]:
            editor.execute(statement)


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("papers", "0011_compress_abstracts")]

    operations = [migrations.RunPython(vacuum, migrations.RunPython.noop)]
