"""Render error pages that name the cause."""

import sys

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import Resolver404

from papers.lib.writes import WRITE_ERRORS
from peerrevenue.ops.storage import is_disk_full


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Any other exception that leads here is Django's, and its text is meant for the operator.
    detail = (
        str(exception)
        if isinstance(exception, BadRequest)
        else "The request is malformed or too large."
    )
    return explain(request, 400, "bad_request", "That request cannot be read", detail)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return explain(
        request, 403, "forbidden", "Not allowed", str(exception) or "Your account may not do that."
    )


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    detail = "Go back, reload the page and try again. The site needs cookies to accept a form."
    return explain(request, 403, "forbidden", "That form has expired", detail)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    detail = "" if isinstance(exception, Resolver404) else str(exception)
    if not detail or "matches the given query" in detail:
        detail = "There is nothing at this address."
    return explain(request, 404, "not_found", "Not found", detail)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), WRITE_ERRORS) and is_disk_full():
        detail = "The site’s disk is full. You can go on reading; try this again later."
        return explain(request, 503, "unavailable", "That could not be saved", detail)
    return explain(
        request,
        500,
        "server_error",
        "Something broke",
        "The fault is ours, and has been logged. Try again in a moment.",
    )


def explain(request: HttpRequest, status: int, code: str, title: str, detail: str) -> HttpResponse:
    """Answer in the form that the asker can show: JSON, a line of text, or a page."""
    if request.path.startswith("/api/"):
        return JsonResponse({"code": code, "detail": detail}, status=status)
    if "HX-Request" in request.headers:
        return HttpResponse(detail, "text/plain; charset=utf-8", status)
    context = {"title": title, "detail": detail}
    if status >= 500 or not hasattr(request, "user"):
        # The full page needs the database and the middleware, which may be what failed.
        return HttpResponse(render_to_string("site/bare_error.html", context), status=status)
    return render(request, "site/error.html", context, status=status)
