from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from papers.models.cache_versions import remembering_versions

View = Callable[[HttpRequest], HttpResponse]


def read_cache_versions_once(get_response: View) -> View:
    """However often a page asks for the categories or the words, it checks them in one query."""

    def middleware(request: HttpRequest) -> HttpResponse:
        with remembering_versions():
            return get_response(request)

    return middleware
