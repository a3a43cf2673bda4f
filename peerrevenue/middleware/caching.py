"""Who may keep a page, and the site's own copy of the listings that visitors see."""

import hashlib
from collections.abc import Callable

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, patch_cache_control, patch_vary_headers

from papers.fetching.state import current_activity
from papers.models import CacheVersion

View = Callable[[HttpRequest], HttpResponse]

# How far a visitor's page may lag behind trades. New papers and settlements show here at once.
SECONDS = 30


def label_for_caches(get_response: View) -> View:
    """Let a CDN share what a visitor sees, and nothing else. A view's own label stands."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_personal = bool(response.cookies) or "Authorization" in request.headers
        if "Cache-Control" in response:
            if response.cookies:
                patch_cache_control(response, private=True)
        elif _is_visitor(request) and response.status_code == 200 and not is_personal:
            patch_cache_control(response, public=True, max_age=0, s_maxage=SECONDS)
            patch_vary_headers(response, ["Cookie"])
        else:
            patch_cache_control(response, private=True, no_cache=True)
        return response

    return middleware


def keep_listings(get_response: View) -> View:
    """Answer visitors with a finished, compressed copy of a listing page, until it changes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        is_listing = request.path == "/" or request.path.startswith("/papers/")
        if not (is_listing and _is_visitor(request)) or "HX-Request" in request.headers:
            return get_response(request)
        versions = sorted(CacheVersion.objects.read_all().items())
        asked = (request.build_absolute_uri(), request.headers.get("Accept-Encoding"), versions)
        key = f"page:{hashlib.sha256(repr(asked).encode()).hexdigest()}"
        if (kept := cache.get(key)) is not None:
            return get_conditional_response(request, kept.get("ETag"), response=kept) or kept
        response = get_response(request)
        if response.status_code == 200 and "public" in response.get("Cache-Control", ""):
            activity = current_activity()  # Its banner must be live.
            if not (activity.running or activity.unreachable or response.streaming):
                cache.set(key, response, SECONDS)
        return response

    return middleware


def _is_visitor(request: HttpRequest) -> bool:
    own_cookies = {settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name}
    return request.method in {"GET", "HEAD"} and own_cookies.isdisjoint(request.COOKIES)
