"""A new reader's way from picking fields to a first morning that fits them."""

import pytest

from tests.accounts.inbox.helpers import day, picks, store
from tests.accounts.watching.helpers import watched
from tests.factories import MONDAY, make_listing, make_user
from tests.pages import attributes, papers_on, text_of
from tests.papers.similarity.topics import ids, paper_on


@pytest.fixture
def user(db):
    return make_user()


def pick_fields(reader, *codes):
    return reader.post("/watchlist/fields/", {"subject": codes}, follow=True)


def test_a_new_reader_picks_fields_skips_the_rest_and_gets_their_papers(reader, user):
    make_listing(MONDAY, papers=3)
    page = text_of(reader.get("/"))
    assert "What do you read?" in page
    assert "cs.DC · 3 a day" in page
    assert "Skip to Today" in text_of(pick_fields(reader, "cs.DC", "math"))
    assert watched(user) == [("category", "cs.DC"), ("category", "math")]
    assert len(papers_on(reader.get("/"))) == 3
    assert len(papers_on(pick_fields(reader, "cs.OS"))) == 3


@pytest.mark.parametrize(
    ("codes", "cause"), [([], "tick at least"), (["cs.DC", "x"], "no archive")]
)
def test_a_bad_pick_changes_nothing(reader, user, codes, cause):
    assert cause in text_of(pick_fields(reader, *codes))
    assert watched(user) == []


@pytest.mark.parametrize("name", ["Zoë Apis", "zoe apis", "Z. Apis"])
def test_a_readers_own_papers_shape_their_first_morning(reader, name):
    own = paper_on("bees", authors="Zoë Apis", listed_on=day(-300))
    store(15)
    wanted = paper_on("bees", categories=("cs.DC",))
    pick_fields(reader, "cs.DC")
    ticked = attributes(reader.get("/today/welcome/", {"name": name}), "main [checked]", "value")
    assert ticked == ids(own)
    page = reader.post("/today/welcome/", {"paper": ticked}, follow=True)
    assert picks(page)[0] == wanted.arxiv_id


def test_papers_to_tick_come_from_every_field_and_are_saved_once(reader, user):
    [geometry], _ = store(1, categories=("math.AG",)), store(30)
    offered = attributes(pick_fields(reader, "cs.DC", "math.AG"), "[name=paper]", "value")
    assert (len(offered), geometry in offered) == (20, True)
    for _ in range(2):
        reader.post("/today/welcome/", {"paper": [*offered[:2], offered[0], "junk\0"]})
    assert user.saved_papers.count() == 2


@pytest.mark.parametrize(("name", "cause"), [("No Body", "no paper by"), ("123", "not a name")])
def test_a_name_that_finds_nothing_says_why(reader, name, cause):
    assert cause in text_of(reader.get("/today/welcome/", {"name": name}))
