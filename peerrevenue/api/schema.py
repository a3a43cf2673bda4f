"""The errors that routes share, declared once. A route itself declares only any others."""

from collections.abc import Iterator
from typing import Any

from papers.api.errors import ErrorOut

Json = dict[str, Any]

SHARED_ERRORS = {
    400: "The request cannot be read.",
    401: "The token is missing, wrong or revoked.",
    404: "There is no such thing, or it is not yours.",
    413: "The body is too large.",
    422: "A value is invalid, and `detail` names it.",
    429: "Too many requests. Wait for the seconds in `Retry-After`.",
    500: "The fault is ours, and has been logged.",
}


def complete_schema(schema: Json) -> None:
    components = schema["components"]
    components["schemas"]["ErrorOut"] = ErrorOut.model_json_schema()
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorOut"}}}
    components["responses"] = {
        f"Error{status}": {"description": meaning, "content": content}
        for status, meaning in SHARED_ERRORS.items()
    }
    wait = {"required": True, "schema": {"type": "integer"}}
    components["responses"]["Error429"]["headers"] = {"Retry-After": wait}
    for _, _, operation in list_operations(schema):
        shared = {s: {"$ref": f"#/components/responses/Error{s}"} for s in _can_meet(operation)}
        operation["responses"] = dict(sorted((shared | operation["responses"]).items()))
        operation["summary"] = operation["summary"].capitalize()


def list_operations(schema: Json) -> Iterator[tuple[str, str, Json]]:
    """Each with its method and its path."""
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path, operation


def _can_meet(operation: Json) -> Iterator[int]:
    yield from (400, 429, 500)
    if "security" in operation:
        yield 401
    if any(parameter["in"] == "path" for parameter in operation["parameters"]):
        yield 404
    if "requestBody" in operation:
        yield 413
    if "requestBody" in operation or operation["parameters"]:
        yield 422
