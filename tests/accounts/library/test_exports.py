import csv
import io
import re
from urllib.parse import parse_qs

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from accounts.library.citations import Citation
from accounts.library.formats import FORMATS
from accounts.library.references import read_references
from accounts.library.saving import clean_note, save_paper, split_tags
from papers.models import Paper
from tests.factories import MONDAY, make_paper
from tests.pages import FOR_SIMILAR, select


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


AWKWARD = st.lists(
    st.sampled_from(
        [
            *"\n\t ,;'\"=%&{}\\~<>é漢\u2028",
            "a",
            "--",
            "<p>",
            "&lt;",
            "ER  - ",
            "@misc{",
            "Comment: ",
        ]
    ),
    max_size=8,
).map("".join)


@pytest.mark.parametrize("extension", FORMATS)
@given(tags=AWKWARD, note=AWKWARD)
@example(tags="Quantum Physics, a;b", note="arXiv:2603.00002")
@example(tags="'=a", note="Published as a joke.\n\n\nTY  - BOOK")
def test_every_export_comes_back_whole(extension, tags, note):
    paper = Paper(
        arxiv_id="2603.01230",
        listed_on=MONDAY,
        categories=["cs.DC"],
        primary_category_id="cs.DC",
        abstract_text="We mend arXiv:2603.00002.",
        journal_ref="Toy Letters 1",
    )
    tags, note = split_tags([tags]), clean_note(note)
    [back] = read_references("".join(FORMATS[extension].write([Citation(paper, tags, note)])))
    assert (back.arxiv_id, list(back.tags)) == ("2603.01230", tags)
    assert back.note == ("" if extension == "bib" else note)


def test_bibtex_names_arxiv_as_zotero_reads_it(client, paper):
    assert "eprint = {2603.01230},\n  eprinttype = {arxiv}," in download(
        client, "/cite/2603.01230.bib"
    )


def test_ris_has_one_line_a_field_whatever_the_note_holds(reader, paper):
    lines = download(reader, "/library/export.ris", tag="R&D").split("\r\n")
    assert all(re.match(r"[A-Z][A-Z0-9]  - ", line) for line in lines[:-2])
    assert (lines[0], lines[-3], lines.count("ER  - ")) == ("TY  - RPRT", "ER  - ", 1)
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
        ("z.itemType", "preprint"),
        ("citation_technical_report_number", "arXiv:2603.01230"),
        ("citation_date", "2026/03/02"),
        ("citation_doi", "10.1000/toy_1"),
        ("citation_pdf_url", "https://arxiv.org/pdf/2603.01230"),
        ("og:title", paper.title_text),
        ("og:url", "http://127.0.0.1:8000/abs/2603.01230/"),
    } < set(tags)


@pytest.mark.parametrize("path", ["/papers/cs.DC/", "/search/?q=gap", "/library/"])
def test_zotero_can_save_from_a_list(reader, paper, path):
    [span] = select(reader.get(path), '[id="2603.01230"] span.Z3988')
    fields = parse_qs(span["title"])
    assert (fields["rft.type"], fields["rft.title"]) == (["preprint"], [paper.title_text])
    assert fields["rft.creator"] == ["van Lemma, Ann", "Müller, Bo"]
    assert "https://arxiv.org/abs/2603.01230" in fields["rft_id"]


def test_similar_papers_do_not_hide_a_pages_own_paper_from_zotero(client, paper):
    make_paper(title=paper.title, abstract=paper.abstract)
    for headers in (FOR_SIMILAR, {}):
        page = client.get("/abs/2603.01230/", headers=headers)
        assert select(page, "#similar .paper")
        assert not select(page, ".Z3988")
