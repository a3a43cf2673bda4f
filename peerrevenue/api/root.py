"""Subclass `NinjaAPI` with our parser, errors, reference page and schema."""

from typing import Any

from django.urls import URLPattern, URLResolver, path, re_path
from django.views.generic import RedirectView
from ninja import NinjaAPI
from ninja.operation import Operation

from peerrevenue.api.failures import answer_failure, no_such_route
from peerrevenue.api.parsing import StrictParser
from peerrevenue.api.reference import ReferencePage
from peerrevenue.api.route_wrapper import guard
from peerrevenue.api.schema import ApiSchema


class Api(NinjaAPI):
    def __init__(self, **options: Any) -> None:
        super().__init__(parser=StrictParser(), docs=ReferencePage(), **options)
        self._schema: ApiSchema | None = None

    def set_default_exception_handlers(self) -> None:
        self.add_exception_handler(Exception, answer_failure)  # type: ignore[arg-type]

    @property
    def urls(self) -> tuple[list[URLResolver | URLPattern], str, str]:
        routes, app, namespace = super().urls
        routes = [
            path("", RedirectView.as_view(pattern_name=f"{namespace}:openapi-view")),
            *routes,
            re_path("", no_such_route),
        ]
        for route in routes:
            if isinstance(route, URLPattern) and route.name != "openapi-view":
                route.callback = guard(route.callback)
        return routes, app, namespace

    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> ApiSchema:
        self._schema = self._schema or ApiSchema(self)
        return self._schema
