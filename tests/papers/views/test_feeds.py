from datetime import timedelta

import feedparser
import pytest

from papers.models import Paper
from papers.views import feeds
from tests.factories import MONDAY, make_listing, make_paper
from tests.pages import one

pytestmark = pytest.mark.django_db
FEEDS = [
    "/feeds/papers/",
    "/feeds/papers/cs/",
    "/feeds/papers/cs.DC/",
    "/feeds/papers/cs.DC+cs.OS/",
    "/feeds/words/agent/",
    "/feeds/authors/ann-lemma/",
    "/feeds/search/?q=agents",
]


@pytest.fixture(autouse=True)
def _site(settings):
    settings.SITE_URL = "https://papers.example.org"


def read(client, path):
    response = client.get(path)
    assert response["Content-Type"] == "application/atom+xml; charset=utf-8"
    feed = feedparser.parse(response.content)
    assert (feed.version, feed.bozo) == ("atom10", False)
    return feed


@pytest.mark.parametrize("path", FEEDS)
def test_a_feed_is_atom_with_absolute_links_and_no_hidden_paper(client, path):
    Paper.objects.filter(pk=make_paper(abstract="An agent.").pk).update(hidden=True)
    paper = make_paper(title='Schr\\"odinger <b> & \x0b$x^2$', abstract="Agents of $y$.")
    feed = read(client, path)
    (entry,) = feed.entries
    assert entry.id == entry.link == f"https://papers.example.org/abs/{paper.arxiv_id}/"
    assert entry.title == "Schrödinger <b> & x²"
    assert [author.name for author in entry.authors] == ["Ann Lemma", "Bo Quux"]
    assert entry.summary == "Agents of y."
    assert "<mi>y</mi>" in entry.content[0].value
    assert entry.updated == feed.feed.updated == "2026-03-02T00:00:00+00:00"
    assert f"https://papers.example.org{path}" in [link.href for link in feed.feed.links]


@pytest.mark.parametrize("path", FEEDS[1:])
def test_a_feed_holds_only_its_own_papers(client, path):
    make_paper(abstract="An agent.")
    make_paper(authors="Cy Toy", categories=("hep-th",))
    assert len(read(client, path).entries) == 1


def test_a_feed_holds_two_whole_days_or_else_enough_papers(client, monkeypatch):
    for days in range(3):
        make_listing(MONDAY + timedelta(days), papers=4)
    for least, expected in [(3, 8), (10, 10)]:
        monkeypatch.setattr(feeds, "MIN_ENTRIES", least)
        assert len(read(client, "/feeds/papers/cs.DC/").entries) == expected


def test_an_empty_feed_is_valid(client):
    assert read(client, "/feeds/papers/cs.OS/").entries == []


def test_a_poll_is_answered_in_full_only_after_a_change(client):
    paper = make_paper()
    first = client.get("/feeds/papers/")
    assert first["Cache-Control"] == "public, max-age=900"
    assert "Cookie" not in first["Vary"]
    again = {"If-None-Match": first["ETag"]}
    assert client.get("/feeds/papers/", headers=again).status_code == 304
    make_paper(arxiv_id=paper.arxiv_id, version=2)
    assert client.get("/feeds/papers/", headers=again).status_code == 200


@pytest.mark.parametrize(
    ("path", "status"),
    [("papers/cs.ZZ/", 404), ("words/%00/", 404), ("authors/%00/", 404), ("search/?q=-a", 400)],
)
def test_a_feed_of_nothing_is_refused(client, path, status):
    assert client.get(f"/feeds/{path}").status_code == status


@pytest.mark.parametrize("page", ["/authors/ann-lemma/", "/search/?q=toy"])
def test_a_page_announces_its_feed(client, page):
    make_paper()
    feed = one(client.get(page), 'link[rel=alternate][type="application/atom+xml"]')
    assert len(read(client, feed["href"]).entries) == 1
