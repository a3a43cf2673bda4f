"""Rules that hold for every route, found by walking the schema."""

import pytest
from ninja import NinjaAPI, Schema
from ninja.errors import ConfigError
from pydantic import create_model

from markets.models import Order
from papers.models import Listing
from peerrevenue.api import api
from peerrevenue.api.schema import ApiSchema, list_operations


@pytest.fixture
def schema():
    return api.get_openapi_schema()


def test_every_list_takes_a_cursor_and_a_limit_of_up_to_500(schema):
    lists = set()
    for method, path, operation in list_operations(schema):
        content = operation["responses"].get(200, {}).get("content", {})
        reply = content.get("application/json", {}).get("schema", {})
        assert reply.get("type") != "array", path
        shape = schema["components"]["schemas"].get(reply.get("$ref", "").split("/")[-1], {})
        if method == "GET" and "items" in shape.get("properties", {}):
            parameters = {p["name"]: p["schema"] for p in operation["parameters"]}
            assert "cursor" in parameters, path
            assert parameters["limit"]["maximum"] == 500, path
            lists.add(path)
    assert {"/api/v1/papers", "/api/v1/seasons"} < lists


def test_no_two_routes_share_a_name(schema):
    names = [operation["operationId"] for _, _, operation in list_operations(schema)]
    assert len(names) == len(set(names))


def test_each_status_keeps_its_own_choices(schema):
    objects = schema["components"]["schemas"]
    assert objects["OrderOut"]["properties"]["status"]["enum"] == Order.Status.values
    assert objects["ListingOut"]["properties"]["status"]["enum"] == Listing.Status.values


def test_two_objects_cannot_share_a_name():
    clashing = NinjaAPI(urls_namespace="api")
    for field in ("a", "b"):
        thing = create_model("Thing", __base__=Schema, **{field: (int, ...)})
        clashing.get(field, response=thing, operation_id=field)(lambda request: None)
    with pytest.raises(ConfigError, match="named Thing"):
        ApiSchema(clashing)


def test_a_route_declares_the_shared_errors_that_it_can_meet(schema):
    def statuses(method, route):
        return list(schema["paths"][f"/api/v1/{route}"][method]["responses"])

    assert statuses("get", "market") == [200, 400, 429, 500]
    assert statuses("patch", "watches/{watch_id}") == [200, 400, 401, 403, 404, 413, 422, 429, 500]
