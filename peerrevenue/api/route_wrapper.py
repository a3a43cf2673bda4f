"""Wrap every API route, to answer HEAD and wrong methods and to set Cache-Control."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.csrf import csrf_exempt

from papers.api.errors import ApiError
from peerrevenue.api.failures import refuse
from peerrevenue.api.parsing import replace_nul

PUBLIC_SECONDS = 60

View = Callable[..., HttpResponseBase]


def guard(view: View) -> View:
    @csrf_exempt  # No route heeds a cookie.
    @wraps(view)
    def guarded(request: HttpRequest, **parts: str) -> HttpResponseBase:
        method = request.method
        request.method = "GET" if method == "HEAD" else method
        try:
            response = view(request, **{name: replace_nul(part) for name, part in parts.items()})
        finally:
            request.method = method
        if response.status_code == 405:
            response = _refuse_method(response["Allow"].split(", "))
        # django-ninja sets `auth` on exactly those requests whose route took a token.
        if hasattr(request, "auth") or response.status_code != 200:
            response["Cache-Control"] = "private, no-store"
        else:
            response.setdefault("Cache-Control", f"public, max-age={PUBLIC_SECONDS}")
        return response

    return guarded


def _refuse_method(methods: list[str]) -> HttpResponseBase:
    allowed = ", ".join(sorted({*methods, "HEAD"} if "GET" in methods else methods))
    response = refuse(ApiError(405, "method_not_allowed", f"This route takes {allowed}."))
    response["Allow"] = allowed
    return response
