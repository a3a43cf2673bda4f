from datetime import timedelta

from accounts.library.saving import save_paper
from papers.models import Paper
from tests.accounts.recommending.helpers import save, suggested, suggestions
from tests.accounts.watching.helpers import mute, watch
from tests.factories import MONDAY, bearer, make_user
from tests.pages import text_of
from tests.papers.similarity.topics import ids, paper_on


def test_the_released_page_leads_to_today(reader):
    assert reader.get("/for-you/?days=1&page=2").url == "/"


def test_the_released_page_of_one_tag_leads_to_that_tags_related_work(reader):
    assert reader.get("/for-you/?tag=my+bees&days=1").url == "/related/?tag=my+bees"


def test_one_saved_paper_is_enough_and_is_given_as_the_reason(reader, user):
    saved = save(user, "bees", title="Honeybee <b>colonies</b>")
    bees, _ = paper_on("bees"), paper_on("knots")
    [item] = reader.get("/api/v1/for-you", headers=bearer(user)).json()["items"]
    assert [item["paper"]["id"], item["like"]] == ids(bees, saved)
    assert item["why"] == "Like “Honeybee <b>colonies</b>”, which you saved"


def test_saved_hidden_withdrawn_and_old_papers_are_left_out(reader, user):
    save_paper(user, paper_on("bees"))
    Paper.objects.filter(pk=paper_on("bees").pk).update(hidden=True)
    paper_on("bees", withdrawn=True)
    paper_on("bees", listed_on=MONDAY - timedelta(days=7))
    recent = paper_on("bees", listed_on=MONDAY - timedelta(days=6))
    assert suggested(reader) == ids(recent)
    assert suggested(reader, days=1) == []


def test_a_hidden_saved_paper_is_never_named(reader, user):
    Paper.objects.filter(pk=save(user, "bees").pk).update(hidden=True)
    paper_on("bees")
    assert suggested(reader) == []


def test_a_tag_keeps_to_one_interest(reader, user):
    save(user, "bees", "Hives & co")
    save(user, "knots", "topology")
    watch(user, "category", "astro-ph.SR")
    bees, knots, stars = paper_on("bees"), paper_on("knots"), paper_on("stars")
    assert sorted(suggested(reader)) == ids(bees, knots, stars)
    assert suggested(reader, tag="hives & CO") == ids(bees)
    reply = reader.get("/api/v1/for-you?tag=topology", headers=bearer(user)).json()
    assert [item["paper"]["id"] for item in reply["items"]] == ids(knots)


def test_a_tag_that_the_reader_lacks_is_named(reader, user):
    save(make_user(), "bees", "hives")
    response = reader.get("/api/v1/for-you", {"tag": "hives\0"}, headers=bearer(user))
    assert response.status_code == 404
    assert "No paper in your library has the tag" in text_of(response)


def test_a_small_interest_is_not_drowned_by_a_large_one(reader, user):
    for _ in range(12):
        save(user, "bees")
    save(user, "knots")
    for _ in range(30):
        paper_on("bees")
    knots = paper_on("knots")
    assert knots.arxiv_id in suggested(reader, limit=15)


def test_watches_alone_rank_an_author_above_a_category(reader, user):
    by_lee, in_category, _ = (
        paper_on("bees", authors="Ann Lee"),
        paper_on("raft"),
        paper_on("stars"),
    )
    watch(user, "category", "cs.DC")
    watch(user, "author", "Ann Lee")
    assert suggested(reader) == ids(by_lee, in_category)
    assert suggestions(reader)[0]["why"] == "By Ann Lee"


def test_a_watch_lifts_one_of_two_equal_matches(reader, user):
    save(user, "bees")
    first, second = paper_on("bees", authors="Ann Lee"), paper_on("bees")
    assert suggested(reader) == ids(second, first)
    watch(user, "author", "Ann Lee")
    assert suggested(reader) == ids(first, second)


def test_a_muted_author_is_left_out(reader, user):
    save(user, "bees")
    _, kept = paper_on("bees", authors="Ann Lee"), paper_on("bees")
    mute(user, "author", "Ann Lee")
    assert suggested(reader) == ids(kept)
