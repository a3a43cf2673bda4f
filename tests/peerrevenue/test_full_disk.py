from datetime import date

import pytest
from django.db import OperationalError, connection

from accounts.watching.changes import add_watch
from accounts.watching.targets import find_target
from peerrevenue.ops import storage
from tests.factories import bearer, make_paper

PAGES = """/ /papers/cs.DC/ /watchlist/ /library/ /for-you/ /market/ /words/agent/ /portfolio/
/leaderboard/ /search/?q=toy /status/ /feeds/papers/ /api/v1/portfolio""".split()  # noqa: SIM905


def refuse_writes(execute, sql, *arguments):
    if sql.startswith(("INSERT", "UPDATE", "DELETE")):
        raise OperationalError("database or disk is full")
    return execute(sql, *arguments)


def test_pages_that_only_read_work_while_nothing_can_be_written(reader, user):
    paper, token = make_paper(), bearer(user)
    add_watch(user, find_target("category", "cs.DC"))
    user.api_tokens.update(active_on=date(2020, 1, 1))
    with connection.execute_wrapper(refuse_writes):
        for url in [*PAGES, paper.get_absolute_url()]:
            assert reader.get(url, headers=token, follow=True).status_code == 200, url
        report = reader.get("/healthz").json()
        assert (report["status"], report["database"]) == ("degraded", "unwritable")
        assert reader.get("/healthz?strict").status_code == 503


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite's disk can be measured.")
def test_a_full_disk_is_named_to_the_operator_and_to_whoever_saves(client, user, monkeypatch):
    monkeypatch.setattr(storage, "MIN_FREE_BYTES", 10**18)
    assert client.get("/healthz").json()["database"] == "full"
    token, client.raise_request_exception = bearer(user), False
    url = f"/api/v1/library/papers/{make_paper().arxiv_id}"
    with connection.execute_wrapper(refuse_writes):
        response = client.put(url, {}, "application/json", headers=token)
    assert (response.status_code, response.json()["code"]) == (503, "unavailable")
