import pytest
from django.test import Client

from tests.factories import bearer


class Caller(Client):
    """Sends JSON, and takes routes as the reference writes them."""

    def call(self, method, route, body="", **headers):
        data = self._encode_json(body, "application/json")
        return self.generic(method, f"/api/v1/{route}", data, "application/json", headers=headers)

    def read(self, route):
        response = self.call("GET", route)
        assert response.status_code == 200, response.content
        return response.json()

    def read_all(self, route):
        page = self.read(route)
        while page["next"]:
            following = self.get(page["next"]).json()
            page = {"items": page["items"] + following["items"], "next": following["next"]}
        return page["items"]


@pytest.fixture
def visitor(db):
    return Caller(enforce_csrf_checks=True)


@pytest.fixture
def api(user):
    """A caller with a token of `user`."""
    return Caller(enforce_csrf_checks=True, headers=bearer(user))
