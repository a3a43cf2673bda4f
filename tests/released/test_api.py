"""The API offers all that the released schema did, and demands nothing more."""

from copy import deepcopy

import pytest

from tests.released import read_json

RELEASED = read_json("openapi.json")


@pytest.fixture
def current(client, db):
    return client.get("/api/v1/openapi.json").json()


def describe(schema, place, document):
    """Yield (place, fact) for each field, type and choice in a JSON schema, however deep."""
    if "$ref" in schema:
        schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    yield place, "exists"
    if "type" in schema:
        yield place, f"may be {schema['type']}"
    for choice in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield place, f"may equal {choice}"
    for name in schema.get("required", []):
        yield f"{place}.{name}", "is required"
    for name, field in schema.get("properties", {}).items():
        yield from describe(field, f"{place}.{name}", document)
    for option in schema.get("anyOf", []) + schema.get("allOf", []) + schema.get("oneOf", []):
        yield from describe(option, place, document)
    if "items" in schema:
        yield from describe(schema["items"], f"{place}[]", document)


def list_facts(document):
    """Return what the operations accept, and what they reply."""
    requests, replies = set(), set()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            name = f"{method.upper()} {path} ({operation['operationId']})"
            requests.add((name, "exists"))
            if operation.get("security") and {} not in operation["security"]:
                requests.add((f"{name}.token", "is required"))
            for parameter in operation.get("parameters", []):
                place = f"{name}.{parameter['name']}"
                requests.update(describe(parameter["schema"], place, document))
                if parameter.get("required"):
                    requests.add((place, "is required"))
            for kind, body in operation.get("requestBody", {}).get("content", {}).items():
                requests.update(describe(body["schema"], f"{name}.{kind}", document))
            for status, reply in operation["responses"].items():
                replies.add((f"{name} {status}", "exists"))
                for kind, body in reply.get("content", {}).items():
                    place = f"{name} {status} {kind}"
                    replies.update(describe(body.get("schema", {}), place, document))
    return requests, replies


def find_breaks(released, current):
    (accepted, replied), (accepts, replies) = list_facts(released), list_facts(current)
    gone = {fact for fact in accepted - accepts if fact[1] != "is required"} | replied - replies
    demanded = {
        (place, fact)
        for place, fact in accepts - accepted
        if fact == "is required" and (place.rpartition(".")[0], "exists") in accepted
    }
    retyped = {
        (place, fact)
        for place, fact in replies - replied
        if fact.startswith("may be") and (place, "exists") in replied
    }
    return sorted(
        [f"No longer true: {place} {fact}" for place, fact in gone]
        + [f"Newly true: {place} {fact}" for place, fact in demanded | retyped]
    )


def test_every_operation_keeps_its_id_its_parameters_and_the_fields_of_its_replies(current):
    assert find_breaks(RELEASED, current) == []


@pytest.mark.parametrize(
    ("change", "is_a_break"),
    [
        (lambda get, paper: get.update(operationId="other"), True),
        (lambda get, paper: get["parameters"].pop(), True),
        (lambda get, paper: get["parameters"][0].update(required=True), True),
        (lambda get, paper: get.update(security=[{"Token": []}]), True),
        (lambda get, paper: paper["properties"].pop("title"), True),
        (lambda get, paper: paper["properties"]["title"].update(anyOf=[{"type": "null"}]), True),
        (lambda get, paper: paper["properties"].update(extra={"type": "string"}), False),
        (lambda get, paper: get["parameters"].append({"name": "extra", "schema": {}}), False),
    ],
)
def test_the_comparison_tells_a_break_from_an_addition(change, is_a_break):
    changed = deepcopy(RELEASED)
    change(changed["paths"]["/api/v1/papers"]["get"], changed["components"]["schemas"]["PaperOut"])
    assert bool(find_breaks(RELEASED, changed)) == is_a_break
