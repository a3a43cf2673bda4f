"""Provide the `private` view decorator and file downloads."""

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, Concatenate

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import patch_cache_control
from django.utils.http import content_disposition_header

from accounts.models import User


def private(
    view: Callable[Concatenate[HttpRequest, User, ...], HttpResponseBase],
) -> Callable[..., HttpResponseBase]:
    """Like `login_required`, and calls `view(request, user, ...)`."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            if "HX-Request" in request.headers:  # Or the sign-in page would be swapped in.
                return HttpResponse(status=401, headers={"HX-Refresh": "true"})
            return redirect_to_login(request.get_full_path())
        response = view(request, request.user, **kwargs)
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return guarded


def download(pieces: Iterable[str], name: str, media_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name) or ""}
    return StreamingHttpResponse(
        pieces, content_type=f"{media_type}; charset=utf-8", headers=headers
    )
