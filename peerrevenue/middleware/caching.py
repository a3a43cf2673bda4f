"""Set each response's Cache-Control, and cache the listing pages that visitors see."""

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, patch_cache_control, patch_vary_headers

from papers.display.paging import listing_versions
from papers.display.view_choice import wants_titles
from papers.fetching.state import current_activity
from papers.lib.responses import accepts_gzip, digest
from papers.middleware import View
from papers.views.listings import ListingQuery

# How far a visitor's page may lag behind trades. New papers and settlements show here at once.
SECONDS = 30


def set_cache_control(get_response: View) -> View:
    """Let a CDN share only what a visitor sees. A view's own Cache-Control stands."""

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


def cache_listing_pages(get_response: View) -> View:
    """Answer visitors with a finished, compressed copy of a listing page, until it changes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_plain_listing(request):
            return get_response(request)
        query = sorted(request.GET.lists()), wants_titles(request)
        asked = (request.build_absolute_uri(request.path), query, accepts_gzip(request))
        key = f"page:{digest((asked, listing_versions()))}"
        if (kept := cache.get(key)) is not None:
            return get_conditional_response(request, kept.get("ETag"), response=kept) or kept
        response = get_response(request)
        if response.status_code == 200 and "public" in response.get("Cache-Control", ""):
            activity = current_activity()  # Its banner must be live.
            if not (activity.running or activity.unreachable or response.streaming):
                cache.set(key, response, SECONDS)
        return response

    return middleware


def _is_plain_listing(request: HttpRequest) -> bool:
    """Tell whether a visitor asks for a whole listing page, with no parameter that it ignores.

    The page's links would repeat such a parameter, so that copy would be of use to nobody else.
    """
    return (
        (request.path == "/" or request.path.startswith("/papers/"))
        and _is_visitor(request)
        and "HX-Request" not in request.headers
        and request.GET.keys() <= ListingQuery.base_fields.keys()
    )


def _is_visitor(request: HttpRequest) -> bool:
    own_cookies = {settings.SESSION_COOKIE_NAME, CookieStorage.cookie_name}
    return request.method in {"GET", "HEAD"} and own_cookies.isdisjoint(request.COOKIES)
