import feedparser
import pytest
from django.test import Client

from accounts.watching.feeds import find_feed
from tests.accounts.watching.helpers import mute, watch
from tests.factories import make_paper, make_user

pytestmark = pytest.mark.django_db


def fetch(user):
    return Client().get(find_feed(user).get_absolute_url())


def test_it_holds_the_readers_papers_and_needs_no_sign_in(user):
    paper = make_paper(title=r"On $\alpha$ \& <b>", abstract="An agent has $x<y$.")
    make_paper(categories=("math.AG",))
    make_paper(authors="Cy Noisy")
    watch(user, "category", "cs.DC")
    mute(user, "author", "Cy Noisy")
    response = fetch(user)
    feed = feedparser.parse(response.content)
    [entry] = feed.entries
    assert (feed.bozo, feed.version) == (False, "atom10")
    assert entry.title == paper.title_text
    assert entry.link == f"http://testserver/abs/{paper.arxiv_id}/"
    assert entry.author == "Ann Lemma, Bo Quux"
    assert "In Distributed Computing" in entry.summary
    assert "&lt;" in entry.summary
    assert "private" in response["Cache-Control"]


def test_characters_that_xml_forbids_do_not_break_it(user):
    paper = make_paper()
    paper.title_text, paper.abstract_text = "A\x0bB", "\uffff"
    paper.save()
    watch(user, "category", "cs.DC")
    feed = feedparser.parse(fetch(user).content)
    assert (feed.bozo, feed.entries[0].title) == (False, "AB")


def test_a_long_list_of_authors_is_cut(user):
    make_paper(authors=", ".join(f"Ann {letter}emma" for letter in "ABCDEFGHIJKLMNOPQRSTU"))
    watch(user, "category", "cs.DC")
    assert feedparser.parse(fetch(user).content).entries[0].author.endswith("Ann Temma, et al.")


@pytest.mark.parametrize("demo", [False, True])
def test_no_feed_or_api_route_links_an_invented_paper_to_arxiv(client, user, settings, demo):
    settings.DEMO = demo
    paper = make_paper()
    watch(user, "category", "cs.DC")
    for path in (find_feed(user).get_absolute_url(), "/feeds/papers/", "/api/v1/papers"):
        text = client.get(path).text
        assert paper.arxiv_id in text
        assert ("arxiv.org" in text, paper.pdf_url in text) == (not demo, not demo)


@pytest.mark.parametrize("papers", [0, 1])
def test_an_unchanged_feed_is_not_sent_again(client, user, papers):
    for _ in range(papers):
        make_paper()
    watch(user, "category", "cs.DC")
    headers = {"If-None-Match": fetch(user)["ETag"]}
    assert client.get(find_feed(user).get_absolute_url(), headers=headers).status_code == 304


def test_revoking_ends_the_old_address_and_nobody_elses(reader, user):
    old, others = (find_feed(owner).get_absolute_url() for owner in (user, make_user()))
    assert old in reader.get("/watchlist/").text
    reader.post("/watchlist/feed/revoke/")
    assert reader.get(old).status_code == 404
    assert fetch(user).status_code == reader.get(others).status_code == 200


def test_a_deactivated_reader_has_no_feed():
    assert fetch(make_user(is_active=False)).status_code == 404
