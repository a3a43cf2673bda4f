import gzip
from datetime import UTC, date, datetime
from io import BytesIO, StringIO, TextIOWrapper

import pytest
from django.core.management import CommandError, call_command

from markets.models import Settlement, Stock, Tick
from papers.importing import papers as importing
from papers.models import Backfill, Listing, Paper, TermCount
from papers.storing.counting import history_ends, mark_none, missing_days
from tests.factories import MONDAY, make_listing, make_paper
from tests.papers.importing.files import harvested, lines, paper

pytestmark = pytest.mark.django_db

TUESDAY, WEDNESDAY, THURSDAY = (date(2026, 3, day) for day in (3, 4, 5))
TWO_DAYS = lines(*(paper(90_000 + n, f"2026-03-0{2 + n // 3}") for n in range(6)))


@pytest.fixture(autouse=True)
def _thursday_noon(time_machine, settings):
    settings.ARXIV_FETCH = False
    time_machine.move_to(datetime(2026, 3, 5, 17, tzinfo=UTC))


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Import some contents as the files 0, 1…, and return the output and the error."""
    monkeypatch.chdir(tmp_path)

    def run(*contents):
        for number, content in enumerate(contents):
            data = content.encode() if isinstance(content, str) else content
            (tmp_path / str(number)).write_bytes(data)
        out = StringIO()
        try:
            call_command("import_papers", *map(str, range(len(contents))), stdout=out)
        except CommandError as error:
            return out.getvalue(), str(error)
        return out.getvalue(), ""

    return run


def listings():
    return {row.day: (row.status, row.counted_papers) for row in Listing.objects.all()}


def everything():
    models = (Paper, Listing, TermCount, Backfill, Stock, Tick)
    return [list(model.objects.order_by("pk").values()) for model in models]


def test_stated_days_become_history_that_opens_words_and_is_no_news(run):
    out, error = run(TWO_DAYS)
    assert "0: 6 added, 0 updated, 0 unchanged, 0 refused" in out
    assert (error, listings()) == ("", {MONDAY: ("imported", 3), TUESDAY: ("imported", 3)})
    assert history_ends() == TUESDAY
    assert Stock.objects.get(term__slug="agent").index == 1000
    assert not Settlement.objects.exists()
    assert not Paper.objects.exclude(arrived_at=None).exists()


def test_importing_twice_changes_nothing(run):
    run(TWO_DAYS, harvested())
    before = everything()
    assert "0: 0 added, 0 updated, 6 unchanged" in run(TWO_DAYS, harvested())[0]
    assert everything() == before


def test_a_new_version_is_an_update_and_changes_no_count(run):
    run(lines(paper()))
    assert "1 updated" in run(lines(paper(id="2603.00001v2", abstract="None here.")))[0]
    assert Paper.objects.get().abstract == "None here."
    assert TermCount.objects.get(term__slug="agent").mentions == 1


def test_estimated_days_make_no_listing_and_no_history(run):
    run(harvested(), lines(paper(2, announced=None)))
    assert (Paper.objects.count(), listings(), history_ends()) == (2, {}, None)


def test_refusals_come_with_line_id_and_cause(run):
    out, error = run(lines(paper(1), paper(2, "2026-03-06"), paper(3, categories=["I.2.6"])))
    assert "refused line 2 (2603.00002): its listing day, 2026-03-06, is in the future" in out
    assert "refused line 3 (2603.00003): it has no arXiv category" in out
    assert (error, listings()) == ("", {MONDAY: ("imported", 1)})


def test_a_file_with_nothing_but_refusals_is_a_failure(run):
    assert run(lines(paper(id="x")))[1] == "0: every record in it was refused."


def test_one_bad_file_does_not_stop_the_others(run):
    assert run("Rate exceeded.", TWO_DAYS)[1] == "0: it is an error reply ('Rate exceeded.')."
    assert Stock.objects.exists()


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match="nothing: it cannot be opened"):
        call_command("import_papers", tmp_path / "nothing")


def test_a_dash_reads_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", TextIOWrapper(BytesIO(gzip.compress(TWO_DAYS.encode()))))
    call_command("import_papers", "-", verbosity=0)
    assert Paper.objects.count() == 6


def test_a_day_that_was_cut_off_is_not_counted_until_it_is_whole(run):
    assert "cut off in line 6" in run(TWO_DAYS[:-20])[1]
    assert Paper.objects.count() == 5
    assert listings() == {MONDAY: ("imported", 3), TUESDAY: ("incomplete", 0)}
    assert set(Tick.objects.values_list("day", flat=True)) == {MONDAY}
    run(TWO_DAYS)
    assert (listings()[TUESDAY], history_ends()) == (("imported", 3), TUESDAY)


def test_no_day_is_counted_from_a_cut_off_file_that_mixes_its_days(run):
    run(lines(paper(1), paper(2, "2026-03-03"), paper(3), paper(4))[:-20])
    assert listings() == {MONDAY: ("incomplete", 0), TUESDAY: ("incomplete", 0)}


def test_an_interrupted_import_is_completed_by_running_it_again(run, monkeypatch):
    def interrupt(days):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(importing, "count_days", interrupt)
        with pytest.raises(KeyboardInterrupt):
            run(TWO_DAYS)
    assert (Paper.objects.count(), history_ends()) == (6, None)
    run(TWO_DAYS)
    assert listings() == {MONDAY: ("imported", 3), TUESDAY: ("imported", 3)}
    assert Stock.objects.exists()


def test_days_that_fetching_has_decided_or_owes_are_left_to_it(run):
    make_listing(MONDAY, papers=2, history=True)
    mark_none(TUESDAY, "A holiday.")
    before = listings()
    out, _ = run(TWO_DAYS + lines(paper(90_010, "2026-03-04")))
    assert "7 added" in out
    assert "left to fetching: 2026-03-02, 2026-03-03, 2026-03-04" in out
    assert (listings(), Paper.objects.in_listings().count()) == (before, 2)
    assert missing_days(THURSDAY) == [WEDNESDAY, THURSDAY]


def test_the_days_of_an_unfinished_backfill_are_left_to_it(run):
    Backfill.objects.create(kind=Backfill.Kind.FIRST, first_day=TUESDAY, last_day=THURSDAY)
    run(TWO_DAYS)
    assert listings() == {MONDAY: ("imported", 3)}


def test_history_does_not_move_on_a_site_that_has_fetched(run):
    make_listing(date(2026, 1, 5), papers=2, history=True)
    run(lines(paper(90_000, "2026-01-20")))
    assert listings()[date(2026, 1, 20)] == ("imported", 1)
    assert history_ends() == date(2026, 1, 5)


def test_a_site_that_only_imports_can_add_day_after_day(run):
    run(TWO_DAYS)
    run(lines(paper(1, "2026-03-04")))
    assert (listings()[WEDNESDAY], history_ends()) == (("imported", 1), WEDNESDAY)


def test_a_paper_stays_in_the_listing_that_it_is_in(run):
    held = make_paper(listed_on=THURSDAY, day_source=2)
    run(lines(paper(id=held.arxiv_id)))
    assert (Paper.objects.get().listed_on, listings()) == (THURSDAY, {THURSDAY: ("incomplete", 0)})
