from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from markets.models import Stock
from papers.catalogue.vocabulary import current_vocabulary
from papers.curating import previews
from papers.models import Term
from papers.text.matching import Word
from peerrevenue import pipeline
from tests.factories import MONDAY, make_listing, make_paper, make_user
from tests.markets.helpers import assert_books_agree, open_agent, order
from tests.pages import text_of, texts
from tests.peerrevenue.curating.helpers import act, logged, told

WORDS = "/admin/papers/term/"
WIDGET = {"name": "widget", "forms": "widgets\r\n\r\n", "exceptions": "widget shop"}


@pytest.fixture
def past(db):
    make_paper(abstract="We sell a widget shop.")
    make_paper(abstract="Here 1 < 2 holds for widgets & more.")
    make_listing(MONDAY, papers=8, history=True, widget=2)


def add_widget(curator):
    curator.post(f"{WORDS}add/", WIDGET)
    return Term.objects.get(slug="widget")


def step(curator, term, name, **data):
    return told(curator.post(f"{WORDS}{term.pk}/trading/", {"step": name, **data}, follow=True))


def test_saving_a_new_word_leads_to_its_page(curator):
    page = curator.post(f"{WORDS}add/", WIDGET | {"_save": "Save"}, follow=True)
    assert texts(page, ".trading h2") == ["On the market"]
    assert "added successfully" in told(page)


def test_a_preview_shows_matches_and_the_past_rate_and_saves_nothing(curator, past):
    response = curator.post(f"{WORDS}preview/", WIDGET)
    page = text_of(response)
    assert "3 of 10 papers" in page
    assert "Here 1 < 2 holds for widgets & more." in page
    assert "widgets" in texts(response, "mark")
    assert "We sell" not in page
    assert not Term.objects.filter(name="widget").exists()


def test_a_preview_of_a_common_word_leaves_out_days_that_it_read_in_part(past, monkeypatch):
    make_listing(MONDAY + timedelta(days=1), papers=5, history=True, widget=2)
    monkeypatch.setattr(previews, "MAX_PAPERS_READ", 3)
    rates = previews.preview_word(Word("", ("widget",))).rates
    assert [(rate.mentions, rate.papers) for rate in rates] == [(2, 5)]


def test_a_new_word_is_counted_in_the_background_and_waits_to_be_opened(curator, past):
    term = add_widget(curator)
    page = f"{WORDS}{term.pk}/change/"
    assert "Open for trading" not in texts(curator.get(page), "button")
    assert "still being counted" in step(curator, term, "open")
    pipeline.settle()
    assert "Open for trading" in texts(curator.get(page), "button")
    assert not term.stocks.exists()
    assert "3 of 10 papers" in text_of(curator.get(page))
    assert "Opened widget" in told(act(curator, "term", "open_words", term))
    assert term.stocks.get().price == 300


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        ({"name": "Agent"}, "is already a word"),
        ({"name": "$x$"}, "has TeX in it"),
        ({"name": "widget", "forms": "a\0b"}, "damaged or unprintable"),
        ({"name": " "}, "required"),
    ],
)
@pytest.mark.parametrize("page", ["add/", "preview/"])
def test_a_bad_word_is_refused_with_the_reason(curator, page, data, fault):
    assert fault in text_of(curator.post(WORDS + page, data))


def test_a_word_is_halted_reopened_and_retired_from_its_page_and_each_is_logged(curator):
    term = open_agent()
    order(make_user(), "buy", 10)
    step(curator, term, "halt", note="Looking into it.")
    assert "Looking into it." in text_of(curator.get(f"{WORDS}{term.pk}/change/"))
    step(curator, term, "reopen")
    assert "Tick the box" in step(curator, term, "retire")
    assert Stock.objects.get().status == "open"
    step(curator, term, "retire", confirmed="on")
    assert Stock.objects.get().status == "retired"
    assert [what for _, what in logged()] == ["Halted. Looking into it.", "Reopened.", "Retired."]
    assert_books_agree()


def test_new_forms_are_counted_afresh_unless_the_word_has_been_traded(curator):
    term = open_agent()
    page, same = f"{WORDS}{term.pk}/change/", {"name": "agent", "forms": "\n".join(term.forms)}
    same["exceptions"] = "\n".join(term.exceptions)
    order(make_user(), "buy", 10)
    assert "has been traded" in text_of(curator.post(page, same | {"forms": "agentic"}))
    assert curator.post(page, same | {"field": "econ"}).status_code == 302
    assert Term.objects.get(pk=term.pk).counted_at == term.counted_at
    step(curator, term, "retire", confirmed="on")
    curator.post(page, same | {"forms": "agentic"})
    term.refresh_from_db()
    assert (term.forms, term.counted_at) == (["agentic"], None)


def test_only_a_word_that_never_opened_can_be_deleted(curator, past):
    mistake = add_widget(curator)
    pipeline.settle()
    act(curator, "term", "delete_selected", mistake, post="yes")
    assert "widget" not in current_vocabulary().terms
    opened = add_widget(curator)
    pipeline.settle()
    step(curator, opened, "open")
    assert "Retire it instead" in text_of(
        curator.post(f"{WORDS}{opened.pk}/delete/", {"post": "y"})
    )


@pytest.mark.parametrize("opens", [False, True])
def test_an_upload_adds_words_and_names_the_rows_it_refused(curator, past, opens):
    file = SimpleUploadedFile("words.csv", b"word,forms\nwidget,widgets\n$x$,\nagent,\n")
    page = text_of(
        curator.post(f"{WORDS}import/", {"file": file} | ({"opens": "on"} if opens else {}))
    )
    assert "1 added, 1 already here, 1 refused" in page
    assert "Line 3" in page
    assert logged() == [("widget", "Imported.")]
    pipeline.settle()
    assert Stock.objects.filter(term__slug="widget").exists() == opens
    assert Term.objects.get(slug="agent").opens_itself


def test_an_upload_that_is_not_text_says_what_to_do(curator):
    file = SimpleUploadedFile("words.xlsx", b"PK\x03\x04")
    assert "save it as" in text_of(curator.post(f"{WORDS}import/", {"file": file}))


def test_staff_without_the_rights_can_do_none_of_this(client, db):
    term = open_agent()
    client.force_login(make_user(is_staff=True))
    for page in ("import/", "preview/", f"{term.pk}/preview/", f"{term.pk}/trading/"):
        assert client.post(WORDS + page, {"step": "halt"}).status_code == 403
