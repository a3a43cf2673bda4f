"""A long file is typeset by a worker process, which must change nothing but the time."""

import multiprocessing
import subprocess
from io import BytesIO

import pytest

from papers.importing.papers import import_papers
from papers.importing.worker_process import BATCHES_ALONE
from papers.models import Authorship, Paper, Vector
from papers.search import matching_ids
from papers.storing import ingest
from tests.commands import PROGRAM, environment
from tests.papers.importing.files import lines, paper

pytestmark = pytest.mark.django_db

BATCH = 5
PAPERS = BATCH * (BATCHES_ALONE + 3)


@pytest.fixture
def typeset_here(monkeypatch):
    monkeypatch.setattr("papers.importing.papers.BATCH", BATCH)
    sources, derive = [], ingest.derive
    monkeypatch.setattr(ingest, "derive", lambda source: sources.append(source) or derive(source))
    return sources


def long_file(count=PAPERS):
    papers = (
        paper(n, title=f"Toy {n} in $L^{{{n}}}$", authors=[r"Zo\"e Quux"], comments=f"{n} pages")
        for n in range(1, count + 1)
    )
    return lines(*papers).encode()


def read_site():
    return (
        list(Paper.objects.order_by("pk").values_list("title_html", "abstract_html", "comments")),
        list(Authorship.objects.order_by("paper").values_list("name", "author__slug")),
        [bytes(vector.entries) for vector in Vector.objects.order_by("paper")],
        sorted(matching_ids("author:quux toy pages")),
    )


@pytest.mark.slow
def test_the_worker_typesets_what_this_one_would(typeset_here):
    outcome = import_papers(BytesIO(long_file()))

    assert (outcome.added, len(typeset_here)) == (PAPERS, BATCH * BATCHES_ALONE)
    assert not multiprocessing.active_children()
    imported = read_site()
    assert len(imported[-1]) == PAPERS
    ingest.retypeset(list(Paper.objects.values_list("pk", flat=True)))
    assert read_site() == imported


@pytest.mark.slow
def test_no_paper_is_lost_if_the_worker_dies(typeset_here):
    def kill_it(records):
        for process in multiprocessing.active_children():
            process.kill()
            process.join()

    outcome = import_papers(BytesIO(long_file()), progress=kill_it)

    assert (outcome.added, outcome.error) == (PAPERS, "")
    assert len(typeset_here) > BATCH * BATCHES_ALONE


def test_no_paper_is_lost_if_the_worker_cannot_start(typeset_here, monkeypatch):
    def refuse(process):
        raise BlockingIOError

    monkeypatch.setattr(multiprocessing.get_context("spawn").Process, "start", refuse)

    assert import_papers(BytesIO(long_file())).added == len(typeset_here) == PAPERS


@pytest.mark.slow
def test_killing_an_import_leaves_no_process_behind(tmp_path):
    with subprocess.Popen(
        [*PROGRAM, "import_papers", "-"],
        env=environment(tmp_path),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        process.stdin.write(long_file(ingest.BATCH * (BATCHES_ALONE + 10)))
        listing = subprocess.check_output(["ps", "-A", "-o", "ppid="], text=True)
        assert str(process.pid) in listing.split()
        process.kill()
        # Its children hold the other end of this pipe for as long as they live.
        output, _ = process.communicate(timeout=60)

    assert b"Traceback" not in output
