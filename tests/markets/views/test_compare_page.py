import pytest

from tests.markets.helpers import open_agent, settle, word
from tests.pages import csv_rows


@pytest.fixture(autouse=True)
def _words(db):
    word("torus", forms=["tori"])
    word("quux", opens_itself=False)
    open_agent(torus=100, quux=25)
    settle(agent=80, torus=25, quux=25)


def test_the_page_leads_to_the_same_words_trends(client):
    word("spin-ice", name="spin ice")
    response = client.get("/market/compare/?words=agent,spin-ice&add=zzz&range=1m&show=rate")
    assert response.url == "/trends/?q=agent%2Cspin+ice%2Czzz"
    assert client.get("/market/compare/").url == "/trends/"


def test_the_csv_refuses_a_sixth_word_and_an_unknown_one(client):
    for words in (",".join(word(f"w{n}").slug for n in range(6)), "agent,zzz"):
        assert client.get("/market/compare.csv", {"words": words}).status_code == 400


def test_the_csv_has_a_row_for_each_word_and_day(client):
    assert csv_rows(client.get("/market/compare.csv?words=agent,quux")) == [
        ["day", "word", "papers", "mentions", "rate", "index", "price"],
        ["2026-02-27", "agent", "1000", "50", "50.0000", "50.0000", "50.0000"],
        ["2026-03-02", "agent", "1000", "80", "80.0000", "52.0000", "52.0000"],
        ["2026-02-27", "quux", "1000", "25", "25.0000", "25.0000", ""],
        ["2026-03-02", "quux", "1000", "25", "25.0000", "25.0000", ""],
    ]
