import pytest

from tests.markets.helpers import open_agent, settle, word
from tests.pages import csv_rows, links, text_of


@pytest.fixture(autouse=True)
def _words(db):
    word("torus", forms=["tori"])
    word("quux", opens_itself=False)
    open_agent(torus=100, quux=25)
    settle(agent=80, torus=25, quux=25)


@pytest.mark.parametrize(
    ("show", "figures"),
    [
        ("index", "52.00 95.00 25.00"),
        ("growth", "104.00 95.00 100.00"),
        ("price", "52.00 95.00 –"),
        ("rate", "80.00 25.00 25.00"),
    ],
)
def test_words_are_lined_up_by_day(client, show, figures):
    page = client.get("/market/compare/", {"words": "agent,torus,quux", "show": show})
    assert f"Mon 2 Mar 2026 {figures}" in text_of(page)


def test_adding_a_word_by_any_form_gives_an_address_to_share(client):
    response = client.get("/market/compare/?words=agent&add=+Tori,agent&range=1m")
    assert response.url == "/market/compare/?words=agent%2Ctorus&range=1m&show=index"


def test_an_unknown_word_is_named_and_the_rest_are_kept(client):
    page = text_of(client.get("/market/compare/?words=agent&add=<zzz>"))
    assert "We do not follow “<zzz>”" in page
    assert "Mon 2 Mar 2026 52.00" in page


def test_a_sixth_word_is_refused(client):
    words = ",".join(word(f"w{n}").slug for n in range(6))
    page = client.get("/market/compare/", {"words": words})
    assert "A chart holds 5 words" in text_of(page)
    assert len(page.context["lines"]) == 5
    assert client.get("/market/compare.csv", {"words": words}).status_code == 400


def test_an_empty_chart_suggests_a_start(client):
    assert "?words=torus%2Cagent&show=growth" in links(client.get("/market/compare/"))


def test_the_csv_has_a_row_for_each_word_and_day(client):
    assert csv_rows(client.get("/market/compare.csv?words=agent,quux")) == [
        ["day", "word", "papers", "mentions", "rate", "index", "price"],
        ["2026-02-27", "agent", "1000", "50", "50.0000", "50.0000", "50.0000"],
        ["2026-03-02", "agent", "1000", "80", "80.0000", "52.0000", "52.0000"],
        ["2026-02-27", "quux", "1000", "25", "25.0000", "25.0000", ""],
        ["2026-03-02", "quux", "1000", "25", "25.0000", "25.0000", ""],
    ]
