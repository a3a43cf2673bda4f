"""The index follows the papers."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection

from papers.lib import progress
from papers.models import DaySource, Paper
from papers.search import index, index_papers, matching_ids, refresh_index
from papers.search.backends import current_backend
from papers.storing.ingest import retypeset
from tests.factories import MONDAY, make_listing, make_paper

pytestmark = pytest.mark.django_db


def rows_in_index():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM papers_search")
        return cursor.fetchone()[0]


def test_a_replacement_is_found_by_its_new_text_alone_and_leaves_nothing_behind():
    paper = make_paper(title="Red", authors="Ann Lemma", categories=("cs.DC",))
    rows = rows_in_index()
    make_paper(
        arxiv_id=paper.arxiv_id, version=2, title="Blue", authors="Cy Toy", categories=("cs.OS",)
    )
    assert matching_ids("red OR author:lemma OR cat:cs.DC") == []
    assert matching_ids("blue author:toy cat:cs.OS") == [paper.pk]
    assert rows_in_index() == rows


def test_a_paper_moves_with_its_listing_day():
    paper = make_paper(day_source=DaySource.ESTIMATED)
    make_paper(arxiv_id=paper.arxiv_id, listed_on=MONDAY + timedelta(1))
    assert matching_ids("toy", until=MONDAY) == []
    assert matching_ids("toy", since=MONDAY + timedelta(1)) == [paper.pk]


def test_a_correction_is_searched():
    paper = make_paper(title="Redd")
    Paper.objects.update(corrected_title="Red")
    retypeset([paper.pk])
    assert (matching_ids("redd"), matching_ids("red")) == ([], [paper.pk])


def test_a_row_changed_behind_the_index_does_not_corrupt_it():
    other, paper = make_paper(title="Green"), make_paper(title="Red")
    Paper.objects.filter(pk=paper.pk).update(title_text="Green")
    make_paper(arxiv_id=paper.arxiv_id, version=2, title="Blue")
    assert [matching_ids(word) for word in ("red", "green", "blue")] == [[], [other.pk], [paper.pk]]


def test_a_deleted_paper_is_not_found():
    make_paper().delete()
    assert matching_ids("toy") == []


def test_a_megabyte_of_text_is_cut_to_fit():
    paper = make_paper(title="Long")
    paper.abstract_text = " ".join(f"{n}{'x' * 35}" for n in range(30_000))
    index_papers([paper])
    assert matching_ids("long") == [paper.pk]


def test_the_command_rebuilds_a_lost_index(capsys, monkeypatch):
    monkeypatch.setattr(index, "BATCH", 2)
    make_listing(MONDAY, papers=5)
    current_backend().clear()
    call_command("rebuild_search")
    assert capsys.readouterr().out == "Papers indexed: 5.\n"
    assert len(matching_ids("toy")) == rows_in_index() == 5


def test_a_refresh_shows_its_progress_and_starts_again_if_it_is_stopped(monkeypatch, capsys):
    make_listing(MONDAY, papers=5)
    monkeypatch.setattr(index, "VERSION", index.VERSION + 1)
    monkeypatch.setattr(index, "BATCH", 1)
    monkeypatch.setattr(progress, "STEP", 2)

    def stop(papers):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        index.rebuild_index(stop)
    assert len(matching_ids("toy")) == 1
    refresh_index()
    assert len(matching_ids("toy")) == 5
    lines = [f"Indexing papers for search: {done} of 5" for done in (2, 4)]
    assert capsys.readouterr().err.splitlines() == lines


def test_an_index_is_refreshed_only_when_its_rules_have_changed(monkeypatch):
    paper = make_paper()
    refresh_index()
    current_backend().clear()
    refresh_index()
    assert matching_ids("toy") == []
    monkeypatch.setattr(index, "VERSION", index.VERSION + 1)
    refresh_index()
    assert matching_ids("toy") == [paper.pk]


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_the_index_survives_a_flush_that_starts_ids_again():
    for title, gone in [("Red", "blue"), ("Blue", "red")]:
        call_command("flush", interactive=False)
        paper = make_paper(title=title)
        assert (matching_ids(title), matching_ids(gone)) == ([paper.pk], [])
