"""Build the OpenAPI schema, and declare the errors that routes share."""

from collections.abc import Iterator
from typing import Any

from ninja import NinjaAPI
from ninja.errors import ConfigError
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation

from papers.api.errors import ErrorOut

Json = dict[str, Any]

SHARED_ERRORS = {
    400: "The request cannot be read.",
    401: "The token is missing, wrong or revoked.",
    403: "The token is read-only, or only a group's owner may do that.",
    404: "There is no such thing, or it is not yours.",
    413: "The body is too large.",
    422: "A value is invalid, and `detail` names it.",
    429: "Too many requests. Wait for the seconds in `Retry-After`.",
    500: "The fault is ours, and has been logged.",
}


class ApiSchema(OpenAPISchema):
    """The schema, guarded against django-ninja keeping only the last class of each name.

    Several models have a `Status`, so choices are written out where they are used. Any other
    clash is an error.
    """

    def __init__(self, api: NinjaAPI) -> None:
        self.choices: Json = {}
        super().__init__(api, api.get_root_path({}))
        _declare_shared_errors(self)

    def operation_details(self, operation: Operation) -> Json:
        self.choices = {}
        details: Json = self._write_out_choices(super().operation_details(operation))
        return details | {"summary": details["summary"].capitalize()}

    def add_schema_definitions(self, definitions: Json) -> None:
        _merge(self.choices, {name: d for name, d in definitions.items() if "enum" in d})
        objects = {name: d for name, d in definitions.items() if "enum" not in d}
        _merge(self.schemas, self._write_out_choices(objects))

    def _write_out_choices(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self._write_out_choices(item) for item in node]
        if not isinstance(node, dict):
            return node
        if choice := self.choices.get(node.get("$ref", "").rpartition("/")[2]):
            return choice | {key: value for key, value in node.items() if key != "$ref"}
        return {key: self._write_out_choices(value) for key, value in node.items()}


def _merge(known: Json, more: Json) -> None:
    for name, definition in more.items():
        if known.setdefault(name, definition) != definition:
            raise ConfigError(f"Two classes in the API are named {name}. Rename one.")


def _declare_shared_errors(schema: Json) -> None:
    components = schema["components"]
    components["schemas"]["ErrorOut"] = ErrorOut.model_json_schema()
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/ErrorOut"}}}
    components["responses"] = {
        f"Error{status}": {"description": meaning, "content": content}
        for status, meaning in SHARED_ERRORS.items()
    }
    wait = {"required": True, "schema": {"type": "integer"}}
    components["responses"]["Error429"]["headers"] = {"Retry-After": wait}
    for method, _, operation in list_operations(schema):
        statuses = _can_meet(method, operation)
        shared = {s: {"$ref": f"#/components/responses/Error{s}"} for s in statuses}
        operation["responses"] = dict(sorted((shared | operation["responses"]).items()))


def list_operations(schema: Json) -> Iterator[tuple[str, str, Json]]:
    """Yield the method, path and definition of each operation."""
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            yield method.upper(), path, operation


def _can_meet(method: str, operation: Json) -> Iterator[int]:
    yield from (400, 429, 500)
    if "security" in operation:
        yield from (401,) if method == "GET" else (401, 403)
    if any(parameter["in"] == "path" for parameter in operation["parameters"]):
        yield 404
    if "requestBody" in operation:
        yield 413
    if "requestBody" in operation or operation["parameters"]:
        yield 422
