"""Mark a paper read when a signed-in reader opens its page."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from accounts.inbox.read_state import mark_read
from papers.lib.sql import read_column
from papers.middleware import View


def mark_opened_papers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        route = request.resolver_match
        is_opened = request.method == "GET" and "Sec-Purpose" not in request.headers  # A prefetch.
        is_paper = response.status_code == HTTPStatus.OK and route and route.view_name == "paper"
        if route and is_paper and is_opened and request.user.is_authenticated:
            sql = "SELECT id FROM papers_paper WHERE arxiv_id = %s"
            mark_read(request.user, read_column(sql, route.kwargs["arxiv_id"]), optional=True)
        return response

    return middleware
