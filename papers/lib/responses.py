"""Cache a large response's body, both plain and compressed."""

import hashlib
from collections.abc import Callable

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.middleware.gzip import re_accepts_gzip
from django.utils.cache import patch_vary_headers
from django.utils.text import compress_string

CACHE_SECONDS = 3600


def digest(state: object) -> str:
    """Reduce some plain values to a short text, for a cache key or an ETag."""
    return hashlib.sha256(repr(state).encode()).hexdigest()[:32]


def accepts_gzip(request: HttpRequest) -> bool:
    return bool(re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")))


def cached_response(
    request: HttpRequest, state: object, build: Callable[[], HttpResponse]
) -> HttpResponse:
    """Call `build` only if no response is cached for `state`, which holds all that it reads."""
    key, encoding = f"body:{digest(state)}", "gzip" if accepts_gzip(request) else "identity"
    found = cache.get(f"{key}:{encoding}")
    if found is None:
        built = build()
        bodies = {"identity": built.content, "gzip": compress_string(built.content)}
        for name, body in bodies.items():
            cache.set(f"{key}:{name}", (body, built["Content-Type"]), CACHE_SECONDS)
        found = bodies[encoding], built["Content-Type"]
    response = HttpResponse(*found)
    if encoding == "gzip":
        response["Content-Encoding"] = encoding
    patch_vary_headers(response, ["Accept-Encoding"])
    return response
