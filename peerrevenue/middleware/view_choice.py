"""Remember a reader's choice between abstracts and titles, in a cookie."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control

from papers.display.view_choice import ABSTRACTS, COOKIE, VIEWS
from papers.middleware import View

KEPT_FOR = timedelta(days=365)


def remember_view(get_response: View) -> View:
    """Set the cookie when `?view=` changes the choice.

    This runs outside the cache of visitors' pages, so that no cached page holds a cookie.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        view = request.GET.get("view", "")
        if view in VIEWS and view != request.COOKIES.get(COOKIE, ABSTRACTS):
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(
                COOKIE, view, KEPT_FOR, secure=secure, httponly=True, samesite="Lax"
            )
            patch_cache_control(response, private=True)
        return response

    return middleware
