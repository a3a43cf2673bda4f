from urllib.parse import urljoin

import pytest

from papers.models import Paper
from tests.factories import make_paper
from tests.pages import links, one, papers_on, text_of

pytestmark = pytest.mark.django_db


def summary(client, slug="ann-lemma"):
    found = client.get(f"/api/v1/authors/{slug}").json()
    for part in ("coauthors", "words", "categories"):
        found[part] = [(item["slug"], item["papers"]) for item in found[part]]
    return found


def test_an_author_has_papers_coauthors_and_words(client):
    make_paper(title="First", authors="Ann Lemma, Cy Toy", abstract="Agents on a torus.")
    make_paper(authors="Bo Quux, Ann Lemma, Cy Toy", abstract="Tori.", categories=("math.IT",))
    make_paper(title="Not hers", authors="Bo Quux", abstract="Agents.")
    found = summary(client)
    assert found["papers"] == 2
    assert found["coauthors"] == [("cy-toy", 2), ("bo-quux", 1)]
    assert found["words"] == [("torus", 2), ("agent", 1)]
    assert found["categories"] == [("cs.DC", 1), ("cs.IT", 1)]
    page = client.get("/authors/ann-lemma/")
    for expected in ["2 papers", "First", "Co-authors", "more than one person"]:
        assert expected in text_of(page)
    assert "/words/torus/" in links(page)
    assert "Not hers" not in text_of(page)


def test_a_large_collaboration_is_a_paper_but_gives_no_coauthors(client):
    make_paper(authors=", ".join(["Ann Lemma", "Ann Lemma", *(f"Bo Q{n}x" for n in range(49))]))
    found = summary(client)
    assert (found["papers"], found["coauthors"]) == (1, [])
    assert "Not counting 1 paper with over 50 authors" in text_of(client.get("/authors/ann-lemma/"))


def test_other_spellings_are_offered_but_not_merged(client):
    for name in ["Ann Lemma", "A. Lemma", "Ann B. Lemma", "Al Lemma", "Ann Quux"]:
        make_paper(authors=name)
    assert summary(client)["other_spellings"] == ["a-lemma", "ann-b-lemma"]
    assert summary(client, "a-lemma")["other_spellings"] == ["al-lemma", "ann-b-lemma", "ann-lemma"]
    assert summary(client)["papers"] == 1


def test_a_hidden_paper_leaves_no_trace(client):
    make_paper(authors="Ann Lemma, A. Lemma", abstract="Agents.")
    Paper.objects.update(hidden=True)
    make_paper(authors="Ann Lemma")
    found = summary(client)
    assert found["papers"] == 1
    assert found["coauthors"] == found["words"] == found["other_spellings"] == []
    assert client.get("/authors/a-lemma/").status_code == 404


def test_a_name_as_typed_leads_to_its_page(client):
    make_paper(authors=r"Ann M\"uller")
    assert client.get("/authors/Ann Müller/").url == "/authors/ann-muller/"


@pytest.mark.parametrize("path", ["/authors/nobody/", "/authors/%00/", "/api/v1/authors/%00"])
def test_an_unknown_name_is_not_found(client, path):
    assert client.get(path).status_code == 404


def test_namesakes_are_told_apart_by_following_a_field_a_category_and_a_coauthor(client):
    def follow(page, text):
        url = links(one(page, ".author-head"), text)[0]
        return client.get(urljoin("/authors/ann-lemma/", url))

    wanted = make_paper(authors="Ann Lemma, Cy Toy", categories=("cs.RO", "cs.DC")).arxiv_id
    alone = make_paper(authors="Ann Lemma").arxiv_id
    optics = make_paper(authors="Ann Lemma, Cy Toy", categories=("physics.optics",)).arxiv_id
    make_paper(authors="Cy Toy")
    whole = client.get("/authors/ann-lemma/")
    assert "Fields Computer Science 2 papers Physics 1 paper" in text_of(whole)
    assert papers_on(follow(whole, "Physics")) == [optics]
    assert papers_on(follow(whole, "Cy Toy")) == [optics, wanted]
    page = follow(whole, "Distributed Computing")
    assert papers_on(page) == [alone, wanted]
    page = follow(page, "Cy Toy")
    assert papers_on(page) == [wanted]
    assert "1 paper in Distributed Computing with Cy Toy" in text_of(page)
    feed = follow(page, "Feed").text
    assert [paper in feed for paper in (wanted, alone, optics)] == [True, False, False]
    assert papers_on(follow(page, "in Distributed Computing")) == [optics, wanted]


@pytest.mark.parametrize(
    ("query", "status", "says"),
    [
        ("category=cs.XX", 404, "no archive or category “cs.XX”"),
        ("with=nobody", 404, "no papers under the name “nobody”"),
        ("with=%00", 404, "no papers under the name"),
        ("category=MATH", 200, "No papers in Mathematics yet"),
    ],
)
def test_a_narrowing_that_leaves_nothing_is_explained(client, query, status, says):
    make_paper(authors="Ann Lemma")
    response = client.get(f"/authors/ann-lemma/?{query}")
    assert (response.status_code, says in text_of(response)) == (status, True)
