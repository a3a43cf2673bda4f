import pytest
from django.test import Client

from tests.factories import bearer, make_paper

PAPER = "/api/v1/library/papers/hep-th/9901001"


@pytest.fixture
def api(user):
    make_paper(arxiv_id="hep-th/9901001")
    return Client(headers=bearer(user))


def put(api, path=PAPER, **body):
    return api.put(path, body, "application/json")


def test_a_paper_is_saved_changed_read_and_removed(api):
    assert api.get(PAPER).status_code == 404
    assert api.put(PAPER).status_code == 201
    assert put(api, tags=["b", "a"], note="Hm.").status_code == 200
    saved = put(api, note="Ha.\a").json()
    assert (saved["id"], saved["tags"], saved["note"]) == ("hep-th/9901001", ["a", "b"], "Ha.")
    assert api.get(PAPER).json() == saved
    assert api.get("/api/v1/library/tags").json()["items"][0] == {"name": "a", "papers": 1}
    assert [api.delete(PAPER).status_code for _ in range(2)] == [204, 404]


def test_the_list_is_filtered_paged_and_exported(api):
    others = [make_paper().arxiv_id for _ in range(2)]
    put(api)
    for arxiv_id in others:
        put(api, f"/api/v1/library/papers/{arxiv_id}", tags=["x"])
    first = api.get("/api/v1/library?tag=x&limit=1").json()
    second = api.get(first["next"]).json()
    assert [item["id"] for item in second["items"] + first["items"]] == others
    assert second["next"] is None
    assert api.get("/api/v1/library/export?format=ris&tag=x").getvalue().count(b"TY  - ") == 2


def test_an_import_reports_its_problems(api):
    body = {"text": "hep-th/9901001\nA Book", "tags": ["x"]}
    started = api.post("/api/v1/library/imports", body, "application/json").json()
    assert started["progress"] == {"total": 2, "saved": 1, "already": 0, "waiting": 0, "missed": 1}
    assert [problem["status"] for problem in started["problems"]] == ["no_id"]
    assert api.get(f"/api/v1/library/imports/{started['id']}").json() == started


def test_bad_input_is_refused_and_saves_nothing(api):
    assert put(api, tags=["x" * 51]).status_code == 422
    assert put(api, "/api/v1/library/papers/%00").status_code == 404
    assert api.get("/api/v1/library", {"q": "a " * 13}).status_code == 422
    assert api.get("/api/v1/library/export?format=doc").status_code == 422
    assert api.get(f"/api/v1/library/imports/{2**70}").status_code == 404
    assert api.get("/api/v1/library?q=%00&tag=%00&category=%00").json()["items"] == []
