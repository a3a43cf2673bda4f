"""The upgrade that compresses abstracts, on the release's own database."""

import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest

from tests.commands import PROGRAM, environment, run_command
from tests.released.test_data import unpack_database

PAPERS = 3_000
ABSTRACTS = "SELECT id, abstract, abstract_html, abstract_text FROM papers_paper ORDER BY id"


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def add_long_papers(path):
    """Copy the first paper many times, each with an id and a long abstract of its own."""
    names = [name for (name,) in query(path, "SELECT name FROM pragma_table_info('papers_paper')")]
    own = {"id": "NULL", "arxiv_id": "n"}
    own |= {name: f"{name} || n || hex(zeroblob(500))" for name in names if name[:8] == "abstract"}
    sql = f"""
        WITH numbers(n) AS (VALUES (1) UNION SELECT n + 1 FROM numbers WHERE n < {PAPERS})
        INSERT INTO papers_paper SELECT {", ".join(own.get(name, name) for name in names)}
        FROM numbers, (SELECT * FROM papers_paper LIMIT 1)
    """
    query(path, sql)


def migrate(target):
    """Return a command that migrates without `post_migrate`, which would index every paper."""
    code = (
        "from django.db import connection; "
        "from django.db.migrations.executor import MigrationExecutor; "
        f"MigrationExecutor(connection).migrate([('papers', '{target}')])"
    )
    return ["shell", "--no-imports", "-c", code]


@pytest.mark.slow
def test_it_survives_a_kill_gives_the_space_back_and_loses_nothing(tmp_path):
    path = unpack_database(tmp_path)
    add_long_papers(path)
    abstracts, size = query(path, ABSTRACTS), path.stat().st_size
    forwards = migrate("0012_give_space_back")

    with subprocess.Popen(
        [*PROGRAM, *forwards], env=environment(tmp_path), stderr=subprocess.PIPE, text=True
    ) as process:
        assert process.stderr.readline().startswith("Compressing abstracts: 2,000 of 3,0")
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert query(path, ABSTRACTS) == abstracts

    assert run_command(tmp_path, *forwards).returncode == 0
    assert path.stat().st_size < size * 0.6
    assert query(path, "SELECT * FROM pragma_page_size, pragma_journal_mode") == [(16384, "wal")]

    assert run_command(tmp_path, *migrate("0010_view_paper_requests")).returncode == 0
    assert query(path, ABSTRACTS) == abstracts
