"""Every route, found by walking the URL conf and the API's schema, so that none is forgotten."""

import re
from itertools import product

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from accounts.profile.export import export_account
from markets.models import Order
from peerrevenue.api import api
from tests.accounts.belongings import make_owner
from tests.accounts.public_routes import PUBLIC_API, PUBLIC_API_POSTS, PUBLIC_PAGES
from tests.factories import bearer, make_user

pytestmark = pytest.mark.django_db

SAMPLES = {
    "arxiv_id": "2603.99999",
    "slug": "agent",
    "extension": "csv",
    "app_label": "accounts",
}


def operations():
    """Each of the API's as its method, its path and its name."""
    for path, methods in api.get_openapi_schema()["paths"].items():
        for method in methods:
            yield method.upper(), path, path.removeprefix("/api/v1/")


def pages(patterns=None, prefix=""):
    """Each as its path, with {braces} for what varies, and its name."""
    for route in get_resolver().url_patterns if patterns is None else patterns:
        regex = prefix + route.pattern.regex.pattern.removeprefix("^")
        if isinstance(route, URLResolver):
            if route.namespace != "api":
                yield from pages(route.url_patterns, regex)
        else:
            path = re.sub(r"%\((\w+)\)s", r"{\1}", normalize(regex)[0][0])
            yield f"/{path}", route.name or path


def private_routes():
    for path, name in pages():
        if name not in PUBLIC_PAGES:
            yield from product(["GET", "POST"], [path])
    for method, path, name in operations():
        if name not in {"GET": PUBLIC_API, "POST": PUBLIC_API_POSTS}.get(method, ()):
            yield method, path


def fill(path, pk=1):
    return re.sub(r"\{(\w+)\}", lambda found: SAMPLES.get(found[1], str(pk)), path)


def is_refusal(response):
    if url := response.get("Location") or response.get("HX-Redirect"):
        return url.startswith(("/accounts/login/", "/admin/login/"))
    return response.status_code in (401, 403, 405)


@pytest.mark.slow
@pytest.mark.parametrize("headers", [{}, {"HX-Request": "true"}], ids=["plain", "htmx"])
def test_every_route_is_declared_public_or_refuses_a_visitor(settings, headers):
    settings.DEMO = True  # Or its routes would answer 404 before their guards are reached.
    make_owner()
    client, routes = Client(headers=headers), list(private_routes())
    answered = [
        (method, path)
        for method, path in routes
        if not is_refusal(client.generic(method, fill(path)))
    ]
    assert {("GET", "/library/"), ("POST", "/api/v1/orders"), ("GET", "/admin/")} < set(routes)
    assert not answered, f"Guard these, or list them in public_routes.py: {answered}"


def test_every_route_that_is_declared_public_exists():
    assert {name for _, name in pages()} >= PUBLIC_PAGES
    assert {name for _, _, name in operations()} >= PUBLIC_API | PUBLIC_API_POSTS


@pytest.mark.slow
def test_no_route_lets_one_reader_see_or_change_anothers_things():
    owner, stranger = make_owner(), make_user()
    ids = {owner.imports.get().pk, Order.objects.get().pk}
    before = export_account(owner)
    client = Client(headers=bearer(stranger))
    stranger.api_tokens.update(id=max(ids) + 1000)
    client.force_login(stranger)
    data = {"remove": "2603.99999", "tag": "secret tag", "name": "mine", "scope": "all"}

    for (method, path), pk in product(private_routes(), ids):
        if path.startswith("/admin/") and path.count("/") > 4:
            continue  # A visitor is sent to each of these, and they share one guard.
        for removable in (owner.api_tokens, owner.watches, owner.mutes):
            removable.update(id=pk)  # Removing what is not there succeeds, as a second press does.
        if method == "POST" and not path.startswith("/api/"):
            response = client.post(fill(path, pk), data)
        else:
            response = client.generic(method, fill(path, pk), "{}", "application/json")
        text = response.getvalue().decode().lower()
        assert not re.search(r"secret[ @.]\w|ann secret", text), (method, path)
        if fill(path, pk) != fill(path, 0):  # It takes the id of a thing.
            assert response.status_code in (404, 422) or is_refusal(response), (method, path)

    assert client.get("/api/v1/me").json()["email"] == stranger.email
    assert export_account(owner) | {"exported_at": None} == before | {"exported_at": None}
