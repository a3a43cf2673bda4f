import re
from io import StringIO

import pytest
from django.core.management import call_command

from accounts.profile.export import export_account
from peerrevenue.api import api as root
from peerrevenue.api.schema import list_operations
from tests.accounts.belongings import make_owner
from tests.accounts.watching.helpers import watch
from tests.api.conftest import Caller
from tests.factories import bearer, make_paper


@pytest.fixture
def owner(db):
    return make_owner()


@pytest.fixture
def script(owner):
    call_command("create_token", owner.email, "--read-only", stdout=(printed := StringIO()))
    return Caller(headers={"Authorization": f"Bearer {printed.getvalue().strip()}"})


def test_it_is_refused_by_every_route_that_writes(script, owner):
    before, refused = export_account(owner), set()
    for method, path, operation in list_operations(root.get_openapi_schema()):
        if method != "GET" and "security" in operation:
            response = script.generic(method, re.sub(r"\{\w+\}", "1", path), "{}")
            assert (response.status_code, response.json()["code"]) == (403, "read_only"), path
            assert 403 in operation["responses"]
            refused.add(path)
    assert {"/api/v1/orders", "/api/v1/inbox/read", "/api/v1/tokens/{token_id}"} < refused
    assert export_account(owner) | {"exported_at": None} == before | {"exported_at": None}


def test_it_reads_and_finds_related_work(script):
    assert [token["read_only"] for token in script.read_all("tokens")] == [True, False]
    assert script.call("HEAD", "library").status_code == 200
    assert script.call("POST", "related", {"text": "agents"}).status_code == 200


def test_its_preview_of_a_digest_has_no_link_that_unsubscribes(script, owner):
    watch(owner, "category", "math.CO"), make_paper(categories=("math.CO",))
    for client, links in ((Caller(headers=bearer(owner)), 2), (script, 0)):
        response = client.call("GET", "digest/preview")
        assert (response.status_code, response.text.count("/unsubscribe/")) == (200, links)
