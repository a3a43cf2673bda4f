from accounts.library.saving import save_paper
from papers.arxiv.calendar import DAY
from tests.accounts.watching.helpers import mute, watch
from tests.factories import MONDAY, make_paper


def test_watched_papers_are_those_of_the_front_page(api, user):
    assert api.read_all("watched-papers") == []
    watch(user, "category", "cs.DC"), mute(user, "author", "Cy Dull")
    older = make_paper(listed_on=MONDAY - 3 * DAY)
    papers = [make_paper() for _ in range(3)]
    make_paper(authors="Cy Dull"), make_paper(categories=("cs.OS",))
    found = api.read_all("watched-papers?limit=2")
    assert [item["paper"]["id"] for item in found] == [paper.arxiv_id for paper in papers]
    assert found[0]["why"] == "In Distributed Computing"
    assert found[0]["watch"] == user.watches.get().pk
    [item] = api.read_all(f"watched-papers?day={older.listed_on}")
    assert item["paper"]["id"] == older.arxiv_id


def test_the_private_feed_can_be_found_and_revoked(api, visitor):
    old = api.read("feed")["url"]
    assert visitor.get(old).status_code == 200
    new = api.call("POST", "feed/revoke").json()["url"]
    assert (visitor.get(old).status_code, visitor.get(new).status_code) == (404, 200)


def test_the_status_says_when_a_listing_is_next_expected(visitor, settings):
    assert visitor.read("status")["next_listing_at"] is None
    settings.ARXIV_FETCH = True
    status = visitor.read("status")
    assert (status["fetching"], status["error"]) == (False, "")
    assert status["next_listing_at"] is not None


def test_tags_can_be_merged_and_removed(api, user):
    save_paper(user, make_paper(), tags=["a/b", "c"]), save_paper(user, make_paper(), tags=["d"])
    assert [tag["name"] for tag in api.read_all("library/tags?limit=2")] == ["a/b", "c", "d"]
    assert api.call("PATCH", "library/tags/A/B", {"name": "D"}).json() == {"name": "d", "papers": 2}
    for name in (" ", ",", "x, y"):
        assert api.call("PATCH", "library/tags/c", {"name": name}).status_code == 422
    assert [api.call("DELETE", "library/tags/c").status_code for _ in range(2)] == [204, 404]
    assert api.read_all("library/tags") == [{"name": "d", "papers": 2}]


def test_an_import_can_be_found_again_and_stopped(api, settings):
    settings.ARXIV_FETCH = True
    started = api.call("POST", "library/imports", {"text": "2501.00001"}).json()
    assert [batch["id"] for batch in api.read_all("library/imports")] == [started["id"]]
    stopped = api.call("POST", f"library/imports/{started['id']}/stop").json()
    assert (started["progress"]["waiting"], stopped["progress"]["waiting"]) == (1, 0)


def test_a_digest_can_be_previewed(api, user, mailoutbox):
    assert api.call("GET", "digest/preview").status_code == 404
    watch(user, "category", "cs.DC"), make_paper(title="Quorums at Sea")
    preview = api.read("digest/preview")
    assert "Quorums at Sea" in preview["text"]
    assert "Quorums at Sea" in preview["html"]
    assert mailoutbox == []
