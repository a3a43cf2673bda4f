import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.library.saving import save_paper
from tests.accounts.entrance import sign_in
from tests.factories import MONDAY, make_paper
from tests.pages import find_form, links, select, text_of, texts

HTMX = {"HX-Request": "true"}


@pytest.fixture
def paper(db):
    return make_paper(arxiv_id="hep-th/9901001")


def annotate(client, headers=None, **fields):
    return client.post("/library/papers/hep-th/9901001/", fields, headers=headers)


def test_save_returns_to_the_card_and_a_second_press_changes_nothing(reader, user, paper):
    assert (
        find_form(reader.get("/papers/cs.DC/"), "Save")[1]["next"]
        == "/papers/cs.DC/#hep-th/9901001"
    )
    for _ in range(2):
        response = reader.post("/library/save/", {"save": paper.arxiv_id, "next": "/papers/#x"})
    assert response.url == "/papers/#x"
    assert user.saved_papers.get().paper == paper
    assert find_form(reader.get("/papers/cs.DC/"), "Saved")[1]["remove"] == "hep-th/9901001"


def test_in_place_the_button_alone_comes_back(reader, user, paper):
    response = reader.post("/library/save/", {"save": paper.arxiv_id}, headers=HTMX)
    assert texts(response, "*") == texts(response, 'button[aria-pressed="true"]') == ["Saved"]
    response = reader.post("/library/save/", {"remove": paper.arxiv_id}, headers=HTMX)
    assert texts(response, "*") == texts(response, 'button[aria-pressed="false"]') == ["Save"]
    assert not user.saved_papers.exists()


def test_a_visitors_save_survives_sign_in(user, paper):
    visitor = Client()
    page = visitor.get("/papers/cs.DC/")
    assert select(page, 'button[name="save"]')
    assert not page.cookies
    visitor.post("/library/save/", {"save": paper.arxiv_id, "next": "/papers/cs.DC/"})
    assert (
        visitor.get(sign_in(visitor, user.email, next=reverse("resume")).url).url
        == "/papers/cs.DC/"
    )
    assert user.saved_papers.count() == 1


def test_one_tap_does_not_destroy_a_note(reader, user, paper):
    save_paper(user, paper, note="Check lemma 2.")
    response = reader.post("/library/save/", {"remove": paper.arxiv_id}, follow=True)
    assert "will delete your tags and note" in text_of(response)
    assert user.saved_papers.exists()
    annotate(reader, remove="")
    assert not user.saved_papers.exists()


def test_a_listing_of_several_days_asks_once_what_is_saved(reader, user):
    for n in range(6):
        save_paper(user, make_paper(listed_on=MONDAY.replace(day=2 + n % 3)))
    with CaptureQueriesContext(connection) as queries:
        assert texts(reader.get("/papers/cs.DC/"), "button").count("Saved") == 6
    assert sum("accounts_savedpaper" in query["sql"] for query in queries) == 1


@pytest.mark.parametrize("demo", [False, True])
def test_only_real_papers_have_a_pdf_link(client, paper, settings, demo):
    settings.DEMO = demo
    assert (any("arxiv.org/pdf" in url for url in links(client.get("/papers/cs.DC/")))) != demo


def test_tags_are_tidied_and_keep_the_librarys_spelling(reader, user, paper):
    save_paper(user, make_paper(), tags=["Étale"])
    response = annotate(reader, HTMX, tags=" to  read,étale,, To Read", note="<b>1</b>\r\n2")
    assert texts(response, ".annotation-note:has(br)") == ["<b>1</b> 2"]
    assert user.saved_papers.get(paper=paper).tag_names == ["to read", "Étale"]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"tags": "x" * 51}, "at most 50 characters"),
        ({"tags": ",".join(map(str, range(21)))}, "can have 20 tags"),
        ({"note": "x" * 10_001}, "at most 10,000 characters"),
    ],
)
def test_too_much_is_refused_and_what_was_typed_stays_in_the_form(
    reader, user, paper, fields, reason
):
    response = annotate(reader, **fields)
    assert reason in text_of(response)
    assert all(value in response.text for value in fields.values())
    assert not user.saved_papers.exists()


def test_cancel_saves_nothing(reader, user, paper):
    assert "Add tags or a note" in text_of(annotate(reader, HTMX, note="x", cancel=""))
    assert not user.saved_papers.exists()


def test_a_full_library_says_so(reader, user, paper, monkeypatch):
    monkeypatch.setattr("accounts.library.saving.MAX_PAPERS", 1)
    save_paper(user, make_paper())
    response = reader.post("/library/save/", {"save": paper.arxiv_id}, headers=HTMX)
    assert (response.status_code, user.saved_papers.count()) == (400, 1)
    assert "yours is full" in text_of(response)


@pytest.mark.parametrize("arxiv_id", ["2601.00001", "", "\0", "hep-th/9901001"])
def test_an_unknown_or_hidden_paper_cannot_be_saved(reader, paper, arxiv_id):
    paper.hidden = True
    paper.save()
    assert reader.post("/library/save/", {"save": arxiv_id}).status_code == 404


def test_a_cards_form_carries_a_token_that_is_needed_and_works(user, paper):
    client = Client(enforce_csrf_checks=True)
    client.force_login(user)
    token = find_form(client.get("/papers/cs.DC/"), "Save")[1]["csrfmiddlewaretoken"]
    data = {"save": paper.arxiv_id}
    assert client.post("/library/save/", data).status_code == 403
    assert client.post("/library/save/", data | {"csrfmiddlewaretoken": token}).status_code == 302
