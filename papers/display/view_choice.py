"""Tell whether a reader wants lists with abstracts, or titles only."""

from django.http import HttpRequest

ABSTRACTS, TITLES = VIEWS = ("abstracts", "titles")
COOKIE = "view"


def wants_titles(request: HttpRequest) -> bool:
    """Follow the address's `view` or, without one, the last that this browser asked for."""
    return (request.GET.get("view") or request.COOKIES.get(COOKIE)) == TITLES
