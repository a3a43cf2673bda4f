"""Limit every request's size and rate. docs/operators/limits.md lists the other limits."""

from ipaddress import IPv6Network

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from papers.lib.rate_limits import RateLimit
from papers.middleware import View
from peerrevenue.middleware.proxies import parse_address
from peerrevenue.views.errors import explain


def limit_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        return _refuse_size(request) or _refuse_rate(request) or get_response(request)

    return middleware


def _refuse_size(request: HttpRequest) -> HttpResponse | None:
    if request.content_type == "multipart/form-data":
        kind, limit = "An upload", settings.MAX_UPLOAD_BYTES
    else:
        kind, limit = "A request", settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    length = str(request.META.get("CONTENT_LENGTH", ""))
    if not length.isdecimal() or float(length) <= limit:
        return None
    detail = f"{kind} may hold {limit / 1e6:g} MB at most."
    return explain(request, 413, "too_large", "That is too large", detail)


def _refuse_rate(request: HttpRequest) -> HttpResponse | None:
    address = parse_address(request.META.get("REMOTE_ADDR", ""))
    if address is None or address.is_loopback:
        return None
    # One IPv6 subscriber has a whole /64 to choose from.
    client = address if address.version == 4 else IPv6Network((int(address), 64), strict=False)
    wait = RateLimit("requests", settings.REQUESTS_PER_MINUTE, 60).spend(client)
    if not wait:
        return None
    detail = (
        f"One address may make {settings.REQUESTS_PER_MINUTE:,} requests a minute. "
        f"Try again in {wait} s."
    )
    response = explain(request, 429, "rate_limited", "Too many requests", detail)
    response["Retry-After"] = wait
    return response
