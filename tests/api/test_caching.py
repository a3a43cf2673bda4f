import time_machine
from django.utils import timezone

from peerrevenue.api import api as root
from peerrevenue.api.schema import list_operations
from tests.accounts.watching.helpers import watch
from tests.factories import make_paper
from tests.markets.helpers import open_agent, order


def test_a_public_read_may_be_cached_and_no_private_one_may(api, user):
    api.force_login(user)
    watch(user, "category", "cs.DC"), make_paper()
    seen = set()
    for method, path, operation in list_operations(root.get_openapi_schema()):
        if method == "GET" and not any(p["required"] for p in operation["parameters"]):
            response, is_private = api.get(path), "security" in operation
            assert response.status_code == 200, path
            if is_private:
                assert response["Cache-Control"] == "private, no-store", path
            else:
                assert response["Cache-Control"].startswith("public, "), path
                assert "Cookie" not in response.get("Vary", ""), path
                assert not response.cookies, path
            seen.add(is_private)
    assert seen == {True, False}


def test_a_failure_is_not_cached(visitor):
    assert visitor.call("GET", "words/nothing")["Cache-Control"] == "private, no-store"


def test_an_unchanged_page_is_not_sent_again(visitor):
    make_paper(), make_paper()
    first = visitor.call("GET", "papers?limit=1")
    assert first["Cache-Control"] == "public, max-age=60"
    with time_machine.travel(timezone.now().timestamp() + 100):
        assert visitor.call("GET", "papers?limit=1", If_None_Match=first["ETag"]).status_code == 304


def test_a_price_is_never_served_stale(visitor, user):
    open_agent()
    first = visitor.call("GET", "words/agent")
    assert first["Cache-Control"] == "public, no-cache"
    order(user, "buy", 20)
    assert visitor.call("GET", "words/agent", If_None_Match=first["ETag"]).status_code == 200
