from datetime import UTC, date, datetime

import pytest

from papers.fetching.paper_requests import fetch_requested_papers
from papers.lib.rate_limits import RateLimit
from papers.models import Listing, Paper
from papers.views import papers as views
from tests.factories import MONDAY, make_paper
from tests.pages import links, select, text_of

pytestmark = pytest.mark.django_db


def test_a_papers_page_has_all_that_we_know_of_it(client):
    paper = make_paper(
        arxiv_id="2603.54321",
        version=2,
        abstract="Agents on tori.",
        authors="A One, B Two, C Three, D Four and E Five",
        categories=("cs.OS", "math.IT", "cs.IT"),
        comments=r"9 pages, \emph{no} figures",
        doi="10.1000/toy",
        submitted_at=datetime(2026, 2, 27, 9, tzinfo=UTC),
        revised_at=datetime(2026, 3, 9, 9, tzinfo=UTC),
    )
    response = client.get(paper.get_absolute_url())
    for phrase in (
        "A One, B Two, C Three, D Four and E Five",
        "Comments 9 pages, no figures",
        "Categories Operating Systems cs.OS Information Theory cs.IT Submitted 27 February 2026",
        "Listed 2 March 2026 Revised 9 March 2026, version 2",
    ):
        assert phrase in text_of(response)
    for url in (
        "https://arxiv.org/abs/2603.54321",
        "https://arxiv.org/pdf/2603.54321",
        "https://arxiv.org/html/2603.54321",
        "https://doi.org/10.1000/toy",
        "https://doi.org/10.48550/arXiv.2603.54321",
        "/words/torus/",
        "/authors/e-five/",
    ):
        assert url in links(response)


@pytest.mark.parametrize(
    ("asked", "held"),
    [
        ("2603.54321", "2603.54321"),
        ("2603.54321v7/", "2603.54321"),
        ("arXiv:2603.54321v1", "2603.54321"),
        ("0801.0042", "0801.0042"),
        ("solv-int/9801002v12", "solv-int/9801002"),
        ("math.CA/0611800", "math/0611800"),
    ],
)
def test_every_form_of_an_id_leads_to_the_paper(client, asked, held):
    make_paper(arxiv_id=held)
    response = client.get(f"/abs/{asked}", follow=True)
    assert (response.status_code, response.redirect_chain[-1][0]) == (200, f"/abs/{held}/")


def test_what_is_not_an_id_is_named(client):
    response = client.get("/abs/nonsense/")
    assert response.status_code == 404
    assert "“nonsense” is not an arXiv id" in text_of(response)


def test_a_withdrawn_paper_says_so_and_offers_no_pdf(client):
    response = client.get(make_paper(withdrawn=True).get_absolute_url())
    assert "The authors have withdrawn this paper" in text_of(response)
    assert not select(response, 'a[href^="https://arxiv.org/pdf/"]')


@pytest.mark.slow
def test_a_hidden_paper_is_not_shown(reader):
    paper = make_paper()
    Paper.objects.update(hidden=True)
    response = reader.get(paper.get_absolute_url())
    assert response.status_code == 404
    assert "A Toy Result" not in response.text


def test_a_visitor_is_sent_to_arxiv_for_a_paper_that_we_lack(client, arxiv):
    [arxiv_id] = arxiv.publish(MONDAY, 1)
    response = client.get(f"/abs/{arxiv_id}/")
    assert response.status_code == 404
    assert f"https://arxiv.org/abs/{arxiv_id}" in links(response)
    assert arxiv.requests == []


def test_a_reader_has_it_fetched_once_and_it_joins_no_listing(reader, arxiv):
    [arxiv_id] = arxiv.publish(date(2024, 5, 7), [{"title": "An Old Result"}])
    for _ in range(2):
        waiting = reader.get(f"/abs/{arxiv_id}/")
        assert (waiting.status_code, waiting["Refresh"]) == (202, "2")
    assert "after 1 other" in text_of(reader.get("/abs/2405.00009/"))
    assert arxiv.requests == []

    fetch_requested_papers()

    for _ in range(2):
        assert "An Old Result" in text_of(reader.get(f"/abs/{arxiv_id}/"))
    assert len(arxiv.requests) == 2
    assert not Listing.objects.exists()
    assert not Paper.objects.in_listings().exists()


def test_a_failed_look_up_says_why_and_links_to_arxiv(reader, arxiv, monkeypatch, time_machine):
    def look_up():
        reader.get("/abs/2405.00009/")
        fetch_requested_papers()
        response = reader.get("/abs/2405.00009/")
        time_machine.shift(61)
        return response

    time_machine.move_to(date(2026, 2, 11))
    monkeypatch.setattr(views, "LOOK_UPS", RateLimit("look-up", count=2, seconds=10**9))
    assert "arXiv has no record of this id" in text_of(look_up())
    arxiv.fail("html")
    response = look_up()
    assert "could not be fetched from arXiv" in text_of(response)
    assert "https://arxiv.org/abs/2405.00009" in links(response)
    assert reader.get("/abs/2405.00009/").status_code == 429
