"""Guard against a double click after a POST, and against stale pages after Back.

`static/js/presses.js` does the same for buttons that change their page in place.
"""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control

from papers.middleware import View

AFTER_PRESS_COOKIE = "after_press"


def mark_page_after_press(get_response: View) -> View:
    """Set a cookie for the one page that a signed-in reader's POST redirects to.

    That page ignores the pointer for a moment (`static/css/presses.css`), so the second half of a
    double click cannot press whatever has moved under it. This needs no JavaScript.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "Location" in response or "HX-Redirect" in response:
            if request.method == "POST" and _is_html(response) and request.user.is_authenticated:
                response.set_cookie(AFTER_PRESS_COOKIE, "1", max_age=10, samesite="Lax")
        elif AFTER_PRESS_COOKIE in request.COOKIES and "HX-Request" not in request.headers:
            response.delete_cookie(AFTER_PRESS_COOKIE, samesite="Lax")
        return response

    return middleware


def never_store_own_pages(get_response: View) -> View:
    """Make Back load a signed-in reader's page again. Browsers ignore `no-cache` for Back."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if settings.SESSION_COOKIE_NAME in request.COOKIES and _is_html(response):
            patch_cache_control(response, private=True, no_cache=True, no_store=True)
        return response

    return middleware


def _is_html(response: HttpResponse) -> bool:
    return response.get("Content-Type", "").startswith("text/html")
