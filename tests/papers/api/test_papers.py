from datetime import timedelta

import pytest

from papers.catalogue import selectors
from papers.models import DaySource, Listing, Paper
from tests.factories import MONDAY, make_listing, make_paper

pytestmark = pytest.mark.django_db
TUESDAY = MONDAY + timedelta(1)


def ids(client, **query):
    """Every page of a list, two papers at a time."""
    page = client.get("/api/v1/papers", {"limit": 2, **query}).json()
    found = page["items"]
    while page["next"]:
        page = client.get(page["next"]).json()
        found += page["items"]
    return [paper["id"] for paper in found]


def test_a_paper_comes_as_arxiv_has_it_and_typeset(client):
    make_paper(
        arxiv_id="2603.90001",
        title=r"Schr\"odinger's Toys",
        abstract=r"Two \emph{agents} & $x<1$.",
        authors=r"Ann Lemma, Bo Qu\"ux",
        categories=("math.IT", "cs.IT"),
    )
    paper = client.get("/api/v1/papers/2603.90001v3").json()
    assert (paper["id"], paper["version"], paper["listed_on"]) == ("2603.90001", 1, "2026-03-02")
    assert paper["withdrawn"] is False
    assert paper["categories"] == ["math.IT", "cs.IT"]
    assert paper["authors"] == ["Ann Lemma", "Bo Quüx"]
    assert paper["author_slugs"] == ["ann-lemma", "bo-quux"]
    assert paper["words"] == ["agent", "schrodinger"]
    assert paper["title"] == r"Schr\"odinger's Toys"
    assert paper["title_text"] == paper["title_html"] == "Schrödinger’s Toys"
    assert paper["abstract"] == r"Two \emph{agents} & $x<1$."
    assert paper["abstract_text"].startswith("Two agents & x")
    assert '<a class="word" href="/words/agent/">agents</a>' in paper["abstract_html"]


def test_an_old_id_keeps_its_slash(client):
    make_paper(arxiv_id="hep-th/9901001")
    assert client.get("/api/v1/papers/hep-th/9901001").json()["id"] == "hep-th/9901001"


@pytest.mark.parametrize(
    "path",
    ["papers/2603.99999", "papers/x%00", "papers?category=cs.ZZ", "papers?word=%00"],
)
def test_what_is_not_there_is_a_404_in_the_one_shape(client, path):
    response = client.get(f"/api/v1/{path}")
    assert (response.status_code, response.json()["code"]) == (404, "not_found")


@pytest.mark.parametrize("few", [0, selectors.FEW])
def test_filters_combine_and_page_newest_first(client, monkeypatch, few):
    monkeypatch.setattr(selectors, "FEW", few)
    a = make_paper(abstract="An agent.", categories=("cs.DC", "cs.OS")).arxiv_id
    b = make_paper(abstract="Agents.", categories=("math.IT",), listed_on=TUESDAY).arxiv_id
    c = make_paper(authors="Cy Toy", categories=("cs.OS",)).arxiv_id
    d = make_paper(abstract="Agents.", categories=("hep-th", "cs.OS")).arxiv_id
    assert ids(client) == ids(client, category="cs") == [b, d, c, a]
    assert ids(client, category="cs.OS") == ids(client, category="cs.DC+cs.OS") == [d, c, a]
    assert ids(client, category="math.IT") == ids(client, category="cs.IT") == [b]
    assert ids(client, word="agent") == [b, d, a]
    assert ids(client, word="agent", category="cs.OS") == [d, a]
    assert ids(client, word="agent", day=TUESDAY) == [b]
    assert ids(client, author="cy-toy") == ids(client, author="Toy, Cy") == [c]
    assert ids(client, author="No\0 Body") == []


def test_words_follow_the_current_text(client):
    make_listing(MONDAY, papers=1, agent=1)
    paper = make_paper(arxiv_id=Paper.objects.get().arxiv_id, version=2, abstract="A torus.")
    assert client.get(f"/api/v1/papers/{paper}").json()["words"] == ["torus"]
    assert (ids(client, word="agent"), ids(client, word="torus")) == ([], [paper.arxiv_id])


def test_a_hidden_paper_is_nowhere(client):
    paper = make_paper(abstract="An agent.")
    Paper.objects.update(hidden=True)
    assert client.get(f"/api/v1/papers/{paper}").status_code == 404
    for query in [{}, {"word": "agent"}, {"category": "cs.DC"}, {"author": "ann-lemma"}]:
        assert ids(client, **query) == []


def test_listings_count_the_new_papers_stored_now(client):
    make_listing(MONDAY, papers=3)
    make_paper()
    make_paper(day_source=DaySource.ESTIMATED)
    Listing.objects.create(day=TUESDAY, status="none")
    items = client.get("/api/v1/listings").json()["items"]
    assert [(item["day"], item["papers"], item["status"]) for item in items] == [
        ("2026-03-03", 0, "none"),
        ("2026-03-02", 4, "counted"),
    ]


def test_categories_name_their_aliases(client):
    items = client.get("/api/v1/categories?limit=500").json()["items"]
    by_code = {item["code"]: item for item in items}
    assert by_code["math.IT"]["same_as"] == "cs.IT"
    assert by_code["cs.DC"]["name"] == "Distributed Computing"


def test_more_papers_take_no_more_queries(client, django_assert_num_queries):
    make_listing(MONDAY, papers=20, agent=10)
    with django_assert_num_queries(3):
        client.get("/api/v1/papers")


def test_a_search_is_ranked_and_takes_the_other_filters(client):
    best = make_paper(title="Red", authors="Cy Toy").arxiv_id
    b = make_paper(abstract="Red agents.", categories=("cs.OS",)).arxiv_id
    c = make_paper(abstract="Red foxes cross frozen rivers at night.", listed_on=TUESDAY).arxiv_id
    make_paper(abstract="Agents.")
    assert ids(client, q="red") == [best, b, c]
    assert ids(client, q="red", sort="date") == [c, b, best]
    assert ids(client, q="red", category="cs.OS+math") == ids(client, q="red", word="agent") == [b]
    assert ids(client, q="red", day=TUESDAY) == [c]
    assert ids(client, q="red", author="cy-toy") == [best]
    assert ids(client, q="?!", category="cs") == []


def test_a_cursor_from_another_kind_of_list_is_refused(client):
    make_listing(MONDAY, papers=2)
    following = client.get("/api/v1/papers?limit=1").json()["next"]
    assert client.get(f"{following}&q=toy").status_code == 422
