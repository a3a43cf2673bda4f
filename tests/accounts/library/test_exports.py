import csv
import io
import re

import pytest

from accounts.library.references import read_references
from accounts.library.saving import save_paper
from tests.factories import make_paper
from tests.pages import select


@pytest.fixture
def paper(user):
    paper = make_paper(
        arxiv_id="2603.01230",
        title=r'The "$\alpha$" <Gap>',
        authors=r"Ann van Lemma, Bo M\"uller",
        doi="10.1000/toy_1",
    )
    save_paper(user, paper, tags=["R&D", "étale"], note="=1+1\nER  - \nTY  - BOOK")
    save_paper(user, make_paper(arxiv_id="hep-th/9901001"))
    return paper


def download(client, path, **query):
    return client.get(path, query).getvalue().decode()


def test_an_export_follows_the_filter_and_can_be_imported_again(reader, paper):
    assert download(reader, "/library/export.bib").count("@misc") == 2
    [reference] = read_references(download(reader, "/library/export.bib", tag="r&d"))
    assert (reference.arxiv_id, reference.tags) == ("2603.01230", ("R&D", "étale"))


def test_ris_has_one_line_a_field_whatever_the_note_holds(reader, paper):
    lines = download(reader, "/library/export.ris", tag="R&D").split("\r\n")
    assert all(re.match(r"[A-Z][A-Z0-9]  - ", line) for line in lines[:-2])
    assert (lines[0], lines[-3], lines.count("ER  - ")) == ("TY  - UNPB", "ER  - ", 1)
    assert {"AU  - van Lemma, Ann", "AU  - Müller, Bo", "DO  - 10.1000/toy_1"} < set(lines)


def test_csv_gives_a_spreadsheet_no_formula_and_no_id_to_round(reader, paper):
    text = download(reader, "/library/export.csv", tag="R&D")
    assert text[0] == "\ufeff"
    [row] = csv.DictReader(io.StringIO(text[1:]))
    assert row["id"] == "arXiv:2603.01230"
    assert row["note"] == "'=1+1\nER  - \nTY  - BOOK"
    assert row["authors"] == "Ann van Lemma; Bo Müller"


@pytest.mark.parametrize("extension", ["bib", "ris", "csv"])
def test_anyone_can_cite_a_paper_and_gets_nobodys_tags(client, paper, extension):
    text = download(client, f"/cite/2603.01230.{extension}")
    assert "Lemma" in text
    assert "R&D" not in text.replace("\\", "")
    assert download(client, "/api/v1/citations/2603.01230", format=extension) == text
    assert client.get(f"/cite/hep-th/9901001.{extension}").status_code == 200
    assert client.get(f"/cite/2601.00001.{extension}").status_code == 404


@pytest.mark.parametrize("extension", ["bib", "ris", "csv"])
def test_the_demo_never_cites_the_real_paper_with_the_same_id(client, paper, settings, extension):
    settings.DEMO = True
    assert "arxiv" not in download(client, f"/cite/2603.01230.{extension}").lower()


def test_a_papers_page_has_the_tags_that_zotero_and_link_previews_read(client, paper):
    found = select(client.get("/abs/2603.01230/"), "head meta[content]")
    tags = [(tag.get("name") or tag["property"], tag["content"]) for tag in found]
    assert [content for name, content in tags if name == "citation_author"] == [
        "van Lemma, Ann",
        "Müller, Bo",
    ]
    assert {
        ("citation_title", paper.title_text),
        ("citation_date", "2026/03/02"),
        ("citation_doi", "10.1000/toy_1"),
        ("citation_pdf_url", "https://arxiv.org/pdf/2603.01230"),
        ("og:title", paper.title_text),
        ("og:url", "http://127.0.0.1:8000/abs/2603.01230/"),
    } < set(tags)
