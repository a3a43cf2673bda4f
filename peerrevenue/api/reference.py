"""Render the API's reference page from the OpenAPI schema, without JavaScript."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

from papers.api.paging import MAX_LIMIT
from peerrevenue.api.schema import SHARED_ERRORS, Json, list_operations

BOUNDS = {
    "minimum": "at least {:,}",
    "maximum": "at most {:,}",
    "maxLength": "up to {:,} characters",
    "maxItems": "up to {:,} items",
}


@dataclass(frozen=True)
class Field:
    name: str
    kind: SafeString
    description: SafeString
    notes: str = ""


@dataclass(frozen=True)
class Route:
    anchor: str
    method: str
    path: str
    summary: str
    description: SafeString
    is_private: bool
    inputs: list[Field]
    replies: list[tuple[int, SafeString]]


class ReferencePage(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        schema, root = api.get_openapi_schema(), api.get_root_path({})
        reference = Reference(schema["components"]["schemas"])
        chapters = defaultdict(list)
        for method, path, operation in list_operations(schema):
            route = reference.describe_route(method, path.removeprefix(root), operation)
            chapters[operation["tags"][0]].append(route)
        context = {
            "root": request.build_absolute_uri(root),
            "chapters": dict(chapters),
            "objects": sorted(reference.objects.items()),
            "errors": [(status, _write_prose(text)) for status, text in SHARED_ERRORS.items()],
            "max_limit": MAX_LIMIT,
            "rate": settings.API_REQUESTS_PER_MINUTE,
        }
        return render(request, "api/reference.html", context)


class Reference:
    """Describe routes, and gather the objects that they name."""

    def __init__(self, schemas: Json) -> None:
        self.schemas = schemas
        self.objects: dict[str, list[Field]] = {}

    def describe_route(self, method: str, path: str, operation: Json) -> Route:
        inputs = [
            self._describe_input(p["name"], p["schema"], p["in"], is_required=p["required"])
            for p in operation["parameters"]
        ]
        for content in operation.get("requestBody", {}).get("content", {}).values():
            body = self._follow(content["schema"].get("anyOf", [content["schema"]])[0])
            inputs += [
                self._describe_input(name, s, "body", is_required=name in body.get("required", []))
                for name, s in body["properties"].items()
            ]
        return Route(
            anchor=operation["operationId"],
            method=method,
            path=path,
            summary=operation["summary"],
            description=_write_prose(operation.get("description", "")),
            is_private="security" in operation,
            inputs=inputs,
            replies=[
                (status, self._describe_reply(reply))
                for status, reply in operation["responses"].items()
                if "$ref" not in reply
            ],
        )

    def _describe_input(self, name: str, schema: Json, place: str, *, is_required: bool) -> Field:
        notes = [f"{place}, required" if is_required else place]
        for option in schema.get("anyOf", [schema]):
            notes += [text.format(int(option[k])) for k, text in BOUNDS.items() if k in option]
        if place == "query" and schema.get("default"):
            notes.append(f"by default {json.dumps(schema['default'])}")
        description = _write_prose(schema.get("description", ""))
        return Field(name, self._name_kind(schema, nulls=False), description, ", ".join(notes))

    def _describe_reply(self, reply: Json) -> SafeString:
        content = reply.get("content", {})
        if "application/json" in content:
            return self._name_kind(content["application/json"]["schema"])
        return escape(" or ".join(content) or "no body")

    def _name_kind(self, schema: Json, *, nulls: bool = True) -> SafeString:
        name = schema.get("$ref", "").rpartition("/")[2]
        schema = self._follow(schema)
        if "anyOf" in schema:
            options = [option for option in schema["anyOf"] if nulls or option != {"type": "null"}]
            return mark_safe(" or ".join(map(self._name_kind, options)))
        if "enum" in schema:
            return _write_prose(", ".join(f"`{value}`" for value in schema["enum"]))
        if name.startswith("Paged"):
            item = schema["properties"]["items"]["items"]
            return format_html("a {} of {}", _render_name("list", "lists"), self._name_kind(item))
        if "items" in schema:
            return format_html("array of {}", self._name_kind(schema["items"]))
        if name and "properties" in schema:
            return self._link_to_object(name.removesuffix("Out"), schema["properties"])
        return escape(schema.get("format") or schema.get("type", "anything"))

    def _link_to_object(self, name: str, properties: Json) -> SafeString:
        if name not in self.objects:
            self.objects[name] = []  # First, in case it holds one of its own kind.
            self.objects[name] += [
                Field(field, self._name_kind(schema), _write_prose(schema.get("description", "")))
                for field, schema in properties.items()
            ]
        return _render_name(name, f"object-{name}")

    def _follow(self, schema: Json) -> Json:
        return self.schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def _write_prose(text: str) -> SafeString:
    """Render a description. They are Markdown, of which ours use only `code`."""
    parts = enumerate(text.split("`"))
    return mark_safe("".join(_render_name(part) if n % 2 else escape(part) for n, part in parts))


def _render_name(name: str, anchor: str = "") -> SafeString:
    """Render a name as code, or as a link to an anchor on the page."""
    return mark_safe(render_to_string("api/_name.html", {"name": name, "anchor": anchor}).strip())
