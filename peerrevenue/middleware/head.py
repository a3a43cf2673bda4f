"""Drop the body from the response to a HEAD request."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from papers.middleware import View


def drop_head_bodies(get_response: View) -> View:
    """Drop a body that waitress would send, and a client would take for its next reply."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if request.method == "HEAD":
            _drop_body(response)
        return response

    return middleware


def _drop_body(response: HttpResponseBase) -> None:
    if isinstance(response, StreamingHttpResponse):
        response.streaming_content = []
    elif isinstance(response, HttpResponse):
        response.headers.setdefault("Content-Length", len(response.content))
        response.content = b""
