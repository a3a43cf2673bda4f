from datetime import timedelta

import pytest

from accounts.identity.tokens import issue_token
from accounts.library import saving
from accounts.models import Watch
from accounts.watching.feeds import find_feed
from papers.models import Paper
from tests.factories import MONDAY, make_user
from tests.pages import links, papers_on, text_of, texts
from tests.papers.similarity.topics import ids, paper_on

pytestmark = pytest.mark.django_db
TEXT = r"How do \emph{honeybee colonies} recruit in a hard winter?"


def post(client, headers=None, **body):
    return client.post("/api/v1/related", body, content_type="application/json", headers=headers)


def related(client, **body):
    return [item["id"] for item in post(client, **body).json()["items"]]


def test_a_text_gives_the_closest_papers_of_any_date_and_what_each_shares(client):
    old = paper_on("bees", "Winter is hard.", listed_on=MONDAY - timedelta(4000))
    new, _ = paper_on("bees"), paper_on("stars")

    page = client.get("/related/", {"text": TEXT})

    assert papers_on(page) == related(client, text=TEXT) == ids(old, new)
    assert texts(page, ".shared")[1] == "Shares: honeybee colonies, recruit"
    assert post(client, text=TEXT).json()["items"][1]["shares"] == ["honeybee colonies", "recruit"]
    assert related(client, text=TEXT, limit=1) == ids(old)


def test_papers_give_the_neighbours_of_each_but_not_themselves(client):
    bees, knots, more_bees, more_knots = map(paper_on, ["bees", "knots"] * 2)
    paper_on("stars")
    chosen = ids(bees, knots)
    assert set(related(client, papers=chosen)) == set(ids(more_bees, more_knots))
    assert papers_on(client.get("/related/", {"papers": " ".join(chosen)})) == related(
        client, papers=chosen
    )
    assert f"/related/?papers={bees.arxiv_id}" in links(client.get(bees.get_absolute_url()))
    assert papers_on(client.get("/related/", {"text": bees.abstract_url})) == ids(more_bees)


def test_saved_papers_are_left_out_for_their_reader_alone(reader, user):
    saved, other = paper_on("bees"), paper_on("bees")
    saving.save_paper(user, saved)
    token = {"Authorization": f"Bearer {issue_token(user, 'test')}"}
    assert papers_on(reader.get("/related/", {"text": TEXT})) == ids(other)
    assert related(reader, text=TEXT, headers=token) == ids(other)
    assert post(reader, token, text=TEXT)["Cache-Control"] == "private, no-store"
    assert len(related(reader, text=TEXT)) == 2
    assert post(reader, {"Authorization": "Bearer wrong"}, text=TEXT).status_code == 401


def test_a_selection_leads_to_its_related_work_which_is_saved_in_bulk(reader, user):
    mine, *others = (paper_on("bees") for _ in range(3))
    saving.save_paper(user, mine)
    url = reader.post("/library/selection/", {"select-1": mine.arxiv_id, "related": ""}).url
    found = papers_on(reader.get(url))
    assert set(found) == set(ids(*others))

    data = {"select-all": " ".join(found), "tags": "bees", "next": url}
    after = reader.post("/library/selection/", data, follow=True)

    assert user.saved_papers.tagged("bees").count() == 2
    assert "Nothing related yet" in text_of(after)


def test_a_watched_tag_brings_new_related_papers_and_follows_its_name(reader, user):
    saving.save_paper(user, paper_on("bees", listed_on=MONDAY - timedelta(400)), tags=["Hives"])
    close, _ = paper_on("bees"), paper_on("knots", "Workers braid them.")
    assert "Watch work related to “Hives”" in text_of(reader.get("/related/?tag=hives"))

    reader.post("/watchlist/change/", {"kind": "related", "value": "Hives"})
    saving.rename_tag(user, "Hives", "Bees")

    assert papers_on(reader.get("/")) == ids(close)
    assert "Related to “Bees”" in text_of(reader.get("/"))
    assert "/related/?tag=Bees" in links(reader.get("/watchlist/"))
    saving.rename_tag(user, "Bees", "")
    assert not Watch.objects.exists()


def test_a_tag_is_watched_in_any_letter_case(reader, user):
    saving.save_paper(user, paper_on("bees"), tags=["Hives"])
    for typed in ("hives", "HIVES"):
        data = {"kind": "related", "value": typed}
        button = reader.post("/watchlist/change/", data, headers={"HX-Request": "true"})
        assert "Watching work related to “Hives”" in text_of(button)
    assert [(watch.value, watch.name) for watch in Watch.objects.all()] == [("Hives", "Hives")]


def test_the_private_feed_follows_a_watched_tag_as_it_gains_papers(reader, user):
    knots, bees = (paper_on(it, listed_on=MONDAY - timedelta(400)) for it in ("knots", "bees"))
    close, feed = paper_on("bees"), find_feed(user).get_absolute_url()
    saving.save_paper(user, knots, tags=["Mine"])
    reader.post("/watchlist/change/", {"kind": "related", "value": "Mine"})
    assert close.arxiv_id not in reader.get(feed).text
    saving.save_paper(user, bees, tags=["Mine"])
    assert close.arxiv_id in reader.get(feed).text


def test_a_tag_is_its_readers_own(client, user):
    saving.save_paper(user, paper_on("bees"), tags=["Hives"])
    assert client.get("/related/?tag=Hives").url.startswith("/accounts/")
    client.force_login(make_user())
    assert client.get("/related/?tag=Hives").status_code == 404
    client.post("/watchlist/change/", {"kind": "related", "value": "Hives"})
    assert not Watch.objects.exists()


@pytest.mark.parametrize("text", ["the of and", "🦆", "$\\frac{", "<script>a</script>"])
def test_a_text_with_no_known_word_finds_nothing(client, text):
    paper_on("bees")
    assert related(client, text=text) == []
    assert "Nothing related yet" in text_of(client.get("/related/", {"text": text}))


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({}, 422, "either"),
        ({"text": "bees", "papers": ["2603.90001"]}, 422, "either"),
        ({"text": "bees", "limit": 101}, 422, "limit"),
        ({"text": "x" * 20_001}, 422, "text"),
        ({"papers": ["2603.90001"]}, 404, "2603.90001"),
        ({"papers": ["nonsense"]}, 404, "nonsense"),
    ],
)
def test_the_api_names_what_is_wrong(client, body, status, cause):
    Paper.objects.filter(pk=paper_on("bees", arxiv_id="2603.90001").pk).update(hidden=True)
    response = post(client, **body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_an_entity_with_thousands_of_digits_is_just_text(client):
    bees = paper_on("bees")
    assert related(client, text=f"{TEXT} &#{'9' * 4400};") == ids(bees)
