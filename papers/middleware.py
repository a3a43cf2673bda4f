"""Read the cache versions once for each request."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from papers.models.cache_versions import remembering_versions

View = Callable[[HttpRequest], HttpResponse]


def read_cache_versions_once(get_response: View) -> View:
    """Make all of a request's checks of cached categories and words share one query."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with remembering_versions():
            return get_response(request)

    return middleware
