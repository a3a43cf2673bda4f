"""The front page."""

from django.http import HttpRequest, HttpResponse

from papers.views.listings import listing


def front_page(request: HttpRequest) -> HttpResponse:
    return listing(request)
