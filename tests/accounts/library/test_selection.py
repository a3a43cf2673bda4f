import pytest
from django.urls import reverse

from accounts.library.saving import save_paper
from tests.factories import make_paper, make_user
from tests.pages import select, text_of


@pytest.fixture
def papers(db):
    return [make_paper(title=f"Walrus census {n}") for n in range(3)]


def press(client, papers, **fields):
    boxes = {f"select:{paper.arxiv_id}": paper.arxiv_id for paper in papers}
    return client.post("/library/selection/", {"next": "/library/", **boxes, **fields}, follow=True)


def library(user):
    return {saved.paper: saved.tag_names for saved in user.saved_papers.all()}


def whole_page(client):
    page = client.get("/search/", {"q": "walrus"})
    return {field["name"]: field.get("value", "") for field in select(page, "#selection input")}


def test_a_page_of_results_is_saved_under_a_tag_and_twice_is_once(reader, user, papers):
    save_paper(user, papers[0], tags=["Old"])
    for _ in range(2):
        page = press(reader, [], **whole_page(reader) | {"tags": "seals"})
    assert "Saved 3 papers under “seals”." in text_of(page)
    assert library(user) == dict(zip(papers, [["Old", "seals"], ["seals"], ["seals"]], strict=True))


def test_a_visitors_selection_waits_for_the_sign_in(client, user, papers):
    fields = whole_page(client)
    assert "csrfmiddlewaretoken" not in fields
    client.post("/library/selection/", fields | {"tags": "seals"})
    client.force_login(user)
    client.get(reverse("resume"))
    assert library(user) == {paper: ["seals"] for paper in papers}


def test_only_the_ticked_papers_are_untagged_or_exported(reader, user, papers):
    for paper in papers:
        save_paper(user, paper, tags=["a", "b"])
    press(reader, papers[:2], untag="A")
    assert list(library(user).values()) == [["b"], ["b"], ["a", "b"]]
    ris = press(reader, papers[1:], export="ris").getvalue().decode()
    assert [paper.title in ris for paper in papers] == [False, True, True]


def test_removal_asks_first_if_it_would_delete_a_note_and_spares_other_readers(
    reader, user, papers
):
    other = make_user("other@example.org")
    for paper in papers:
        save_paper(user, paper, note="Hm." if paper == papers[1] else "")
        save_paper(other, paper)
    press(reader, papers[:1], remove="")
    question = press(reader, papers[1:], remove="")
    assert "notes on 1 paper will be deleted" in text_of(question)
    assert set(library(user)) == set(papers[1:])
    fields = {f["name"]: f.get("value", "") for f in select(question, "form.actions input")}
    press(reader, [], **fields, cancel="")
    assert len(library(user)) == 2
    press(reader, [], **fields, remove="")
    assert (library(user), len(library(other))) == ({}, 3)


def test_a_selection_that_cannot_be_saved_says_why(reader, user, papers):
    assert "Tick the papers" in text_of(press(reader, [], select="\0 nothing"))
    assert "at most 50 characters" in text_of(press(reader, papers, tags="x" * 51))
    assert press(reader, [], select=" ".join(map(str, range(501)))).status_code == 400
    assert not library(user)
