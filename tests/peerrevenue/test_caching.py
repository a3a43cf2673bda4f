import pytest

from markets.lifecycle.settlement import settle_due
from tests.factories import MONDAY, bearer, make_listing, make_paper
from tests.pages import papers_on, text_of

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
    assert "agent 510.00" in text_of(client.get("/papers/cs.DC/"))


def test_a_compressed_copy_goes_only_to_those_who_accept_one(client):
    make_paper()
    assert client.get("/", headers={"Accept-Encoding": "gzip"})["Content-Encoding"] == "gzip"
    assert "Content-Encoding" not in client.get("/")
