"""Watching by name: categories, authors with initials, and one of several namesakes."""

import pytest
from django.urls import reverse

from accounts.watching.grouping import group_papers
from accounts.watching.paper_index import PaperIndex
from accounts.watching.targets import find_target
from accounts.watching.watchlists import load_watchlist
from papers.catalogue.taxonomy import current_taxonomy
from tests.factories import MONDAY, bearer, make_paper
from tests.pages import papers_on, press, text_of

pytestmark = pytest.mark.django_db


def brought(user):
    """The ids that the reader's watches bring, which both kinds of index must agree on."""
    watchlist = load_watchlist(user)
    shared, own = (
        {paper.arxiv_id for group in group_papers(index, watchlist) for paper in group.papers}
        for index in (PaperIndex.of_days(MONDAY, MONDAY, only=only) for only in (None, watchlist))
    )
    assert shared == own
    return own


def type_category(reader, text):
    fields = {"kind": "category", "value": text, "next": "/watchlist/"}
    return reader.post(reverse("watch"), fields, follow=True)


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("Distributed Computing", "cs.DC"),
        ("distributed, parallel & cluster computing", "cs.DC"),
        ("cluster computing", "cs.DC"),
        ("MACHINE LEARNING", "cs.LG"),
        ("Mathematics", "math"),
    ],
)
def test_a_category_is_watched_by_its_name(reader, user, typed, code):
    type_category(reader, typed)
    assert user.watches.get().value == code


def test_every_name_that_the_site_shows_finds_its_subject():
    for subject in current_taxonomy().open_subjects():
        if subject.name != "Physics":  # That is also an archive's code, which comes first.
            assert find_target("category", subject.name).value == subject.code


@pytest.mark.parametrize(
    ("typed", "says"),
    [("geometry", "Algebraic Geometry (math.AG)"), ("and", "no archive or category “and”")],
)
def test_a_name_that_fits_several_categories_or_none_is_explained(reader, user, typed, says):
    assert says in text_of(type_category(reader, typed))
    assert not user.watches.exists()


@pytest.mark.parametrize("typed", ["A. Lemma", "A Lemma", "a. lemma", "Lemma, A.", "Ann B. Lemma"])
def test_a_name_typed_with_initials_matches_the_full_name(reader, user, typed):
    paper = make_paper(authors="Ann Lemma")
    make_paper(authors="Bo Lemma")
    preview = reader.get(reverse("watch-author"), {"name": typed})
    assert papers_on(preview) == [paper.arxiv_id]
    press(reader, preview, "Watch with initials")
    assert brought(user) == {paper.arxiv_id}


def test_the_button_on_an_authors_page_watches_what_that_page_shows(reader, user):
    paper = make_paper(authors="A. Lemma")
    make_paper(authors="Ann Lemma")
    press(reader, reader.get("/authors/a-lemma/"), "Watch A. Lemma")
    assert brought(user) == {paper.arxiv_id}


def test_a_narrowed_page_watches_just_what_it_shows(reader, user):
    for authors in ("Ann Lemma", "Ann Lemma, Cy Müller", "Cy Müller"):
        for category in ("cs.DC", "math.CO"):
            make_paper(authors=authors, categories=(category,))
    for query, count in [
        ("category=cs", 2),
        ("with=cy-muller", 2),
        ("category=cs&with=cy-muller", 1),
    ]:
        page = press(reader, reader.get(f"/authors/ann-lemma/?{query}"), "Watch just these")
        assert "Watching just these" in text_of(page)
        assert brought(user) == set(papers_on(page))
        assert len(papers_on(page)) == count
    assert "Ann Lemma only with Cy Müller" in text_of(reader.get("/watchlist/"))

    whole = reader.get("/authors/ann-lemma/")
    assert "In cs, with Cy Müller." in text_of(whole)
    press(reader, whole, "Watch everywhere")
    assert len(brought(user)) == 4


def test_the_api_takes_a_coauthor_and_matches_initials_unless_told_not_to(client, user):
    def post(**body):
        return client.post("/api/v1/watches", body, "application/json", headers=bearer(user))

    watch = post(kind="author", value="A. Lemma", coauthor="Toy, Cy").json()
    assert (watch["initials"], watch["coauthor"]) == (True, "Cy Toy")
    assert not post(kind="author", value="B. Quux", initials=False).json()["initials"]
    assert not post(kind="author", value="Cy Toy").json()["initials"]
    assert post(kind="category", value="cs", coauthor="Cy Toy").status_code == 422
