from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from papers.models import CacheVersion, Paper
from papers.models.vectors import Vector
from papers.similarity import pool, storage
from tests.factories import MONDAY, make_paper
from tests.pages import FOR_SIMILAR, one, papers_on, select, text_of
from tests.papers.similarity.topics import ids, paper_on

pytestmark = pytest.mark.django_db


def similar(client, paper):
    on_page = papers_on(client.get(paper.get_absolute_url(), headers=FOR_SIMILAR))
    reply = client.get(f"/api/v1/papers/{paper.arxiv_id}/similar", {"limit": 6}).json()
    assert [item["id"] for item in reply["items"]] == on_page
    return on_page


def test_the_most_alike_come_first_and_never_the_paper_itself(client):
    paper, close = paper_on("bees"), paper_on("bees", "Winter is hard.")
    far = paper_on("knots", "A hive appears.")
    paper_on("stars")
    assert similar(client, paper) == ids(close, far)


def test_a_page_does_not_wait_for_similar_papers_but_shows_those_already_found(client):
    paper, other = paper_on("bees"), paper_on("bees")
    page = client.get(paper.get_absolute_url())
    assert papers_on(page) == []
    assert papers_on(client.get(one(page, ".similar a")["href"])) == ids(other)  # Needs no script.
    part = client.get(one(page, "#similar")["hx-get"], headers=FOR_SIMILAR)
    assert (papers_on(part), select(part, "h1")) == (ids(other), [])
    assert "HX-Target" in page["Vary"]
    again = client.get(paper.get_absolute_url())
    assert (papers_on(again), select(again, "#similar[hx-get]")) == (ids(other), [])


def test_a_paper_is_found_as_soon_as_it_is_stored(client):
    paper = paper_on("bees")
    part = client.get(paper.get_absolute_url(), headers=FOR_SIMILAR)
    assert "We hold nothing like it yet" in text_of(part)
    assert not select(part, "[hx-trigger]")
    later = paper_on("bees")
    assert (similar(client, paper), similar(client, later)) == (ids(later), ids(paper))


def test_a_replacement_is_compared_by_its_new_text(client):
    bees, knots, changing = paper_on("bees"), paper_on("knots"), paper_on("bees")
    assert similar(client, bees) == ids(changing)
    paper_on("knots", arxiv_id=changing.arxiv_id, version=2)
    assert (similar(client, bees), similar(client, knots)) == ([], ids(changing))


@pytest.mark.parametrize("flag", ["hidden", "withdrawn"])
def test_a_hidden_or_withdrawn_paper_drops_out_at_once(client, flag):
    paper, other = paper_on("bees"), paper_on("bees")
    assert similar(client, paper) == ids(other)
    Paper.objects.filter(pk=other.pk).update(**{flag: True})
    assert similar(client, paper) == []


def test_papers_of_any_date_are_neighbours(client, monkeypatch):
    monkeypatch.setattr(pool, "POOL_SIZE", 2)
    old = paper_on("bees", listed_on=MONDAY - timedelta(days=3000))
    new, _ = paper_on("bees"), paper_on("stars")
    assert (similar(client, old), similar(client, new)) == (ids(new), ids(old))


def test_a_paper_with_no_telling_word_has_a_page(client):
    paper = make_paper(title="On It", abstract="")
    assert similar(client, paper) == []


def test_migrating_makes_vectors_that_are_missing_or_out_of_date(client):
    paper, other = paper_on("bees"), paper_on("bees")
    Vector.objects.all().delete()
    assert similar(client, paper) == []
    assert pool.current_pool().index.size == 0
    CacheVersion.objects.renew(storage.VERSION_NAME)
    storage.refresh_vectors()
    assert pool.current_pool().index.size == 2
    assert similar(client, paper) == ids(other)


def test_the_api_pages_through_them_all(client):
    paper = paper_on("bees", arxiv_id="q-bio/0401001")
    others = [paper_on("bees") for _ in range(3)]
    first = client.get("/api/v1/papers/q-bio/0401001/similar?limit=2").json()
    second = client.get(first["next"]).json()
    assert sorted(item["id"] for item in first["items"] + second["items"]) == ids(*others)
    assert second["next"] is None
    assert client.get(f"/api/v1/papers/{paper.arxiv_id}").json()["id"] == paper.arxiv_id


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("2603.77777/similar", 404),
        ("2603.88888/similar", 404),
        ("nonsense/similar", 404),
        ("2603.99999/similar?cursor=3", 422),
        ("2603.99999/similar?limit=0", 422),
    ],
)
def test_the_api_refuses_what_it_cannot_answer(client, path, status):
    paper_on("bees", arxiv_id="2603.99999")
    Paper.objects.filter(pk=paper_on("bees", arxiv_id="2603.88888").pk).update(hidden=True)
    response = client.get(f"/api/v1/papers/{path}")
    assert (response.status_code, set(response.json())) == (status, {"code", "detail"})


def test_queries_do_not_grow_with_the_papers_shown(client):
    paper, counts = paper_on("bees"), []
    client.get(paper.get_absolute_url())
    for more in (1, 6):
        for _ in range(more):
            paper_on("bees")
        cache.clear()
        with CaptureQueriesContext(connection) as queries:
            similar(client, paper)
        counts.append(len(queries))
    assert counts[0] == counts[1]
