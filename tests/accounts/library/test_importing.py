from datetime import timedelta
from uuid import uuid4

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from accounts.library.saving import save_paper
from accounts.library.tasks import continue_imports
from accounts.models import ImportItem, ImportUpload, LibraryImport
from papers.models import Paper
from peerrevenue.ops.future_times import correct_future_times
from tests.arxiv_server import Arxiv
from tests.factories import MONDAY, make_paper
from tests.pages import select, text_of


@pytest.fixture
def unheld(arxiv):
    """The ids of two papers that arXiv has and we do not."""
    return arxiv.publish(MONDAY, 2)


def paste(client, text, **fields):
    return client.post("/library/import/", {"text": text, **fields})


def library(user):
    return {saved.paper.arxiv_id: saved.tag_names for saved in user.saved_papers.all()}


def test_held_papers_are_saved_at_once_and_the_rest_by_the_sweep(reader, user, unheld):
    make_paper(arxiv_id="2603.90001")
    report = paste(reader, f"2603.90001\n{unheld[0]}\n2501.99999\nA Book", tags="thesis").url
    assert library(user) == {"2603.90001": ["thesis"]}
    waiting = reader.get(report)
    assert "Fetching 2 more papers" in text_of(waiting)
    assert select(waiting, '[hx-trigger^="every"]')

    continue_imports()
    assert library(user) == {"2603.90001": ["thesis"], unheld[0]: ["thesis"]}
    done = reader.get(report)
    assert "Saved 2 Not imported 2" in text_of(done)
    assert "Line 3: 2501.99999 Not found. arXiv has no paper" in text_of(done)
    assert "Line 4: A Book" in select(done, "details.others")[0].text
    assert not select(reader.get(report, headers={"HX-Request": "true"}), '[hx-trigger^="every"]')


def test_a_file_adds_to_tags_and_notes_and_a_second_import_doubles_nothing(reader, user):
    save_paper(user, make_paper(arxiv_id="2603.90001"), tags=["Mine"], note="First.")
    bib = f"@misc{{a, eprint={{2603.90001}}, groups={{mine, new, {'x' * 51}}}, comment={{Next.}}}}"
    for _ in range(2):
        upload = SimpleUploadedFile("a.bib", bib.encode("utf-16"))
        response = reader.post("/library/import/", {"file": upload}, follow=True)
    assert "Already there 1" in text_of(response)
    assert "Tags that were too long" in text_of(response)
    assert library(user) == {"2603.90001": ["Mine", "new"]}
    assert user.saved_papers.get().note == "First.\n\nNext."


def test_an_outage_only_delays_a_paper(reader, user, arxiv, unheld, time_machine, settings):
    address, report = settings.ARXIV_OAI_URL, paste(reader, unheld[0]).url
    with Arxiv() as broken:
        broken.fail("html")
        settings.ARXIV_OAI_URL = broken.environment["ARXIV_OAI_URL"]
        continue_imports()
        continue_imports()
    assert ImportItem.objects.get().attempts == 1
    assert "Waiting to be fetched. The paper could not be" in text_of(reader.get(report))

    settings.ARXIV_OAI_URL = address
    time_machine.move_to(timezone.now() + timedelta(minutes=2))
    continue_imports()
    assert list(library(user)) == unheld[:1]
    assert "To look into" not in text_of(reader.get(report))


def test_a_paper_is_given_up_after_five_attempts(reader, arxiv, unheld, time_machine):
    arxiv.fail("html")
    paste(reader, unheld[0])
    for _ in range(6):
        continue_imports()
        time_machine.move_to(timezone.now() + timedelta(hours=5))
    assert ImportItem.objects.values_list("status", "attempts").get() == ("failed", 5)


def test_a_stopped_import_fetches_no_more(reader, unheld):
    reader.post(paste(reader, " ".join(unheld)).url, {"stop": ""})
    continue_imports()
    assert not Paper.objects.exists()


def test_a_site_that_does_not_fetch_says_so_at_once(reader):
    report = reader.get(paste(reader, "2603.90001").url)
    assert "set not to fetch from arXiv" in text_of(report)


def test_an_import_over_the_days_fetches_is_refused_whole(reader, user, unheld, monkeypatch):
    monkeypatch.setattr("accounts.library.importing.MAX_FETCHES_A_DAY", 1)
    held = make_paper(arxiv_id="2603.90001").arxiv_id
    assert "this would make 2" in text_of(paste(reader, " ".join([held, *unheld])))
    assert (library(user), LibraryImport.objects.count()) == ({}, 0)


def test_what_does_not_fit_in_the_library_is_reported(reader, user, monkeypatch):
    monkeypatch.setattr("accounts.library.saving.MAX_PAPERS", 1)
    report = paste(reader, f"{make_paper().arxiv_id} {make_paper().arxiv_id}").url
    assert "yours is full" in text_of(reader.get(report))
    assert len(library(user)) == 1


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b"PK\3\4\0\0", "not a text file"), (b" " * 10_000_001, "10 MB"), (b"\n", "no references")],
    ids=["binary", "huge", "blank"],
)
def test_a_file_that_cannot_be_read_is_refused(reader, content, reason):
    response = reader.post("/library/import/", {"file": SimpleUploadedFile("a.bib", content)})
    assert reason in " ".join(response.context["form"].non_field_errors())


def test_reports_are_kept_for_thirty_days(reader, time_machine):
    paste(reader, "A Book")
    for days, kept in [(29, 1), (2, 0)]:
        time_machine.move_to(timezone.now() + timedelta(days=days))
        continue_imports()
        assert LibraryImport.objects.count() == kept


def test_only_papers_that_we_lack_count_toward_the_limit(reader, user, monkeypatch):
    monkeypatch.setattr("accounts.library.importing.MAX_REFERENCES", 1)
    monkeypatch.setattr("accounts.library.importing.MAX_LISTED", 2)
    held = f"{make_paper().arxiv_id} {make_paper().arxiv_id}"
    assert "takes 1 references" in text_of(paste(reader, f"{held} 2501.00001 2501.00002"))
    report = reader.get(paste(reader, f"A\nB\nC\n{held}\nhttps://journal.example/moss").url)
    assert "Saved 2 Not imported 4" in text_of(report)
    assert "3 entries have no arXiv id, and match no paper that we hold" in text_of(report)
    assert "Line 1: A And 2 more. To look into" in text_of(report)
    assert "moss No arXiv id." in text_of(report)


@pytest.mark.parametrize(
    ("fields", "is_matched"),
    [
        ("doi={https://doi.org/10.1000/TOY\\_1}", True),
        ("url={https://journal.example/doi/10.1000/toy_1}", True),
        (r"title={{Erd\H{o}s} GRAPHS -- a survey.}, author={M{\"u}ller, B. and X, Y}", True),
        ("title={Erdos graphs: a survey}, author={Bo Muller, Ann Lemma}", True),
        ("title={Erdos graphs: a survey}, author={Muller}", True),
        ("title={Erdos graphs: a survey}, author={Lemma, Ann}", False),
        ("title={Erdos graphs: a survey}, author={Muller, Kai}", False),
        ("title={Erdos graphs: a survey}", False),
        ("title={Erdos graphs}, author={Muller, Bo}, doi={10.1000/toy_12}", False),
        ("title={Twins}, author={Muller, Bo}", False),
    ],
)
def test_an_entry_is_matched_by_doi_or_by_title_and_first_author(reader, user, fields, is_matched):
    authors = r"Bo M\"uller, Ann Lemma"
    paper = make_paper(title="Erdős Graphs: A Survey", authors=authors, doi="10.1000/toy_1")
    for _ in range(2):
        make_paper(title="Twins", authors=authors)
    paste(reader, f"@article{{a, {fields}, groups={{x}}}}\n@article{{b, {fields}, groups={{y}}}}")
    assert library(user) == ({paper.arxiv_id: ["x", "y"]} if is_matched else {})


class TestALongFile:
    @pytest.fixture(autouse=True)
    def _every_file_is_long(self, monkeypatch):
        monkeypatch.setattr("accounts.library.uploads.MAX_LENGTH_READ_AT_ONCE", 0)

    def test_is_read_once_by_the_sweep_and_then_deleted(self, reader, user):
        paper, key = make_paper(), uuid4()
        [report] = {paste(reader, paper.arxiv_id, tags="x", key=key).url for _ in range(2)}
        assert "Reading your file" in text_of(reader.get(report))
        assert not library(user)
        continue_imports()
        assert library(user) == {paper.arxiv_id: ["x"]}
        assert "Finished with 1 reference" in text_of(reader.get(report))
        assert not ImportUpload.objects.exists()

    def test_that_is_refused_says_why_and_saves_nothing(self, reader, user, unheld, monkeypatch):
        monkeypatch.setattr("accounts.library.importing.MAX_FETCHES_A_DAY", 1)
        report = paste(reader, " ".join([make_paper().arxiv_id, *unheld])).url
        continue_imports()
        assert "this would make 2" in text_of(reader.get(report))
        assert not library(user)

    def test_sent_under_a_fast_clock_is_still_read(self, reader, user):
        paste(reader, make_paper().arxiv_id)
        ImportUpload.objects.update(due_at=timezone.now() + timedelta(days=1))
        correct_future_times()
        continue_imports()
        assert library(user)

    def test_can_be_stopped(self, reader, user):
        reader.post(paste(reader, make_paper().arxiv_id).url, {"stop": ""})
        continue_imports()
        assert not library(user)

    def test_that_keeps_killing_its_worker_is_given_up(self, reader):
        report = paste(reader, "A Book").url
        ImportUpload.objects.update(attempts=3)
        continue_imports()
        assert "could not read this file" in text_of(reader.get(report))

    def test_waits_behind_at_most_two_others(self, reader):
        assert [paste(reader, "A Book").status_code for _ in range(4)] == [302, 302, 302, 200]
