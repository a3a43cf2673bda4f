import gzip

import pytest
from django.core.cache import cache
from django.test import Client

from accounts.groups.membership import create_group
from accounts.library.saving import save_paper
from accounts.models import Suggestion
from accounts.watching.changes import add_watch
from accounts.watching.feeds import find_feed
from accounts.watching.targets import find_target
from markets.lifecycle.settlement import settle_due
from peerrevenue.middleware.compression import LARGE
from peerrevenue.ops.cache import BoundedMemoryCache
from tests.factories import MONDAY, bearer, make_listing, make_paper, make_user
from tests.pages import FOR_SIMILAR, attributes, papers_on, select, text_of, texts

pytestmark = pytest.mark.django_db
PUBLIC = ["/", "/papers/cs.DC/", "/market/", "/words/agent/", "/search/?q=toy", "/leaderboard/"]


@pytest.mark.parametrize("url", PUBLIC)
def test_a_visitors_page_can_be_shared_and_revalidated(client, url):
    make_paper()
    response = client.get(url)
    assert "public" in response["Cache-Control"]
    assert "Cookie" in response["Vary"]
    assert client.get(url, headers={"If-None-Match": response["ETag"]}).status_code == 304


@pytest.mark.parametrize("url", PUBLIC)
def test_a_readers_page_is_private_and_never_mixed_with_a_visitors(client, user, url):
    make_paper()
    assert "Sign out" not in text_of(client.get(url))
    client.force_login(user)
    response = client.get(url)
    assert "Sign out" in text_of(response)
    assert "private" in response["Cache-Control"]
    assert "public" not in response["Cache-Control"]
    client.cookies.clear()
    assert "Sign out" not in text_of(client.get(url))


def test_forms_and_replies_to_a_token_are_private(client, user):
    assert "private" in client.get("/accounts/signup/")["Cache-Control"]
    assert "private" in client.get("/api/v1/portfolio", headers=bearer(user))["Cache-Control"]


def test_a_kept_listing_costs_one_query_and_follows_papers_and_prices(
    client, django_assert_num_queries
):
    make_listing(MONDAY, history=True, papers=2, agent=1)
    assert "500.00" not in text_of(client.get("/papers/cs.DC/"))
    with django_assert_num_queries(1):
        client.get("/papers/cs.DC/")

    paper = make_paper()
    assert paper.arxiv_id in papers_on(client.get("/papers/cs.DC/"))
    make_listing(MONDAY.replace(day=3), papers=2, agent=2)
    client.get("/papers/cs.DC/")
    settle_due()
    assert "agent 512.50" in text_of(client.get("/papers/cs.DC/"))


def test_a_compressed_copy_goes_only_to_those_who_accept_one(client):
    make_paper()
    assert client.get("/", headers={"Accept-Encoding": "gzip"})["Content-Encoding"] == "gzip"
    assert "Content-Encoding" not in client.get("/")


def test_a_large_page_is_compressed_whole_and_to_a_size_that_varies(client):
    make_listing(MONDAY, papers=40)
    path, accepts = "/papers/cs.DC/?uncached", {"Accept-Encoding": "gzip"}
    plain = client.get(path)
    packed = [client.get(path, headers=accepts) for _ in range(8)]
    assert len(plain.content) > LARGE
    assert {gzip.decompress(each.content) for each in packed} == {plain.content}
    assert all(int(each["Content-Length"]) == len(each.content) for each in packed)
    assert len({len(each.content) for each in packed}) > 1
    assert "Accept-Encoding" in plain["Vary"]
    assert client.get(path, headers={"If-None-Match": packed[0]["ETag"]}).status_code == 304


def test_readers_share_a_listings_cards_but_not_its_save_buttons():
    first, second = make_paper(), make_paper()
    ann, bob = Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)
    save_paper(saver := make_user(), second)
    ann.force_login(saver)
    bob.force_login(make_user())
    assert texts(ann.get("/papers/cs.DC/"), ".save button") == ["Save", "Saved"]
    page = bob.get("/papers/cs.DC/")
    assert texts(page, ".save button") == ["Save", "Save"]
    assert attributes(page, ".save button", "value") == [first.arxiv_id, second.arxiv_id]
    token = attributes(page, ".save [name=csrfmiddlewaretoken]", "value")[0]
    fields = {"save": first.arxiv_id, "csrfmiddlewaretoken": token}
    assert bob.post("/library/save/", fields).status_code == 302
    assert not select(Client().get("/papers/cs.DC/"), "[name=csrfmiddlewaretoken]")


def test_a_listings_cards_name_only_the_readers_own_groups(client):
    paper, member = make_paper(), make_user()
    group = create_group(member, "Toy Lab").group
    for expected in ("Suggest", "In Toy Lab"):
        client.force_login(member)
        assert texts(client.get("/papers/cs.DC/"), ".in-group") == [expected]
        client.force_login(make_user())
        assert texts(client.get("/papers/cs.DC/"), ".in-group") == []
        Suggestion.objects.get_or_create(group=group, paper=paper)


def test_a_repeated_search_shows_its_own_marks_and_the_papers_latest_title(client):
    paper = make_paper(title="Quick Brown Foxes")
    for word in ("Quick", "Brown"):
        assert texts(client.get("/search/", {"q": word}), ".paper-title mark") == [word]
    make_paper(arxiv_id=paper.arxiv_id, title="Quick Brown Dogs", version=2)
    assert texts(client.get("/search/?q=Brown"), ".paper-title") == ["Quick Brown Dogs"]


def test_similar_papers_take_in_a_new_paper(client):
    about = {"title": "Sparse Tensor Compilers", "abstract": "We fuse sparse tensor kernels."}
    paper = make_paper(**about)
    twins = []
    for _ in range(2):
        twins.append(make_paper(**about).arxiv_id)
        assert sorted(papers_on(client.get(paper.get_absolute_url(), headers=FOR_SIMILAR))) == twins


def test_ignored_parameters_and_encodings_add_nothing_to_the_cache(client):
    make_paper()
    client.get("/papers/cs.DC/", headers={"Accept-Encoding": "gzip"})
    before = set(cache._cache)
    for n in range(3):
        assert client.get(f"/papers/cs.DC/?x={n}").status_code == 200
        client.get("/papers/cs.DC/", headers={"Accept-Encoding": f"gzip, x{n}"})
    assert set(cache._cache) == before


def test_the_memory_cache_keeps_to_its_bytes_and_keeps_counters(monkeypatch):
    monkeypatch.setattr(BoundedMemoryCache, "MAX_BYTES", 100_000)
    memory = BoundedMemoryCache("small", {})
    memory.set("wrong-passwords", 5)
    for n in range(100):
        memory.set(f"page:{n}", b"x" * 9000)
        assert memory.get("page:0")
        assert sum(map(len, memory._cache.values())) <= 100_000
    memory.set("huge", b"x" * 200_000)
    assert memory.get_many(["wrong-passwords", "page:1", "huge"]) == {"wrong-passwords": 5}


def test_the_memory_cache_lets_go_of_expired_pages_long_before_it_is_full(time_machine):
    time_machine.move_to("2026-03-02 12:00Z")
    memory = BoundedMemoryCache("roomy", {})
    memory.set("lasting", "kept", None)
    for day in range(10):
        for n in range(50):
            memory.set(f"page:{day}:{n}", b"x" * 100_000, 3600)
        time_machine.shift(24 * 3600)
    assert {key.split(":")[3] for key in memory._cache if "page" in key} == {"9"}
    assert memory.get("lasting") == "kept"
    memory.clear()


def test_a_feed_is_built_once_for_every_encoding_until_a_paper_comes(
    client, django_assert_max_num_queries
):
    make_paper()
    first = client.get("/feeds/papers/?x=1")
    with django_assert_max_num_queries(5):
        again = client.get("/feeds/papers/?x=2", headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(again.content) == first.content
    assert "Accept-Encoding" in first["Vary"]
    paper = make_paper()
    assert paper.arxiv_id in client.get("/feeds/papers/").text


def test_a_private_feed_is_cached_until_the_watchlist_or_the_papers_change(
    client, user, django_assert_max_num_queries
):
    url, paper = find_feed(user).get_absolute_url(), make_paper()
    assert paper.arxiv_id not in client.get(url).text
    add_watch(user, find_target("category", "cs.DC"))
    assert paper.arxiv_id in client.get(url).text
    with django_assert_max_num_queries(4):
        assert paper.arxiv_id in client.get(url).text
    assert make_paper().arxiv_id in client.get(url).text
