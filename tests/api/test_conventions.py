"""Rules that hold for every route, found by walking the schema."""

from collections import Counter

import pytest
from ninja import Schema

from peerrevenue.api import api
from peerrevenue.api.schema import list_operations


@pytest.fixture
def schema():
    return api.get_openapi_schema()


def test_every_list_takes_a_cursor_and_a_limit_of_up_to_500(schema):
    lists = set()
    for _, path, operation in list_operations(schema):
        content = operation["responses"].get(200, {}).get("content", {})
        reply = content.get("application/json", {}).get("schema", {})
        assert reply.get("type") != "array", path
        shape = schema["components"]["schemas"].get(reply.get("$ref", "").split("/")[-1], {})
        if "items" in shape.get("properties", {}):
            parameters = {p["name"]: p["schema"] for p in operation["parameters"]}
            assert "cursor" in parameters, path
            assert parameters["limit"]["maximum"] == 500, path
            lists.add(path)
    assert {"/api/v1/papers", "/api/v1/seasons"} < lists


def test_no_two_routes_or_objects_share_a_name(schema):
    """The schema would keep one of them, and so misdescribe the other."""

    def descendants(cls):
        return {found for child in cls.__subclasses__() for found in {child, *descendants(child)}}

    ours = [cls for cls in descendants(Schema) if ".api." in cls.__module__]
    names = Counter(cls.__qualname__ for cls in ours)
    names += Counter(operation["operationId"] for _, _, operation in list_operations(schema))
    assert names["PaperOut"] == names["list_papers"] == 1
    assert [name for name, uses in names.items() if uses > 1] == []


def test_a_route_declares_the_shared_errors_that_it_can_meet(schema):
    def statuses(method, route):
        return list(schema["paths"][f"/api/v1/{route}"][method]["responses"])

    assert statuses("get", "market") == [200, 400, 429, 500]
    assert statuses("patch", "watches/{watch_id}") == [200, 400, 401, 404, 413, 422, 429, 500]
