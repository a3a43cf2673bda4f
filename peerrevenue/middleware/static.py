"""Serve static files from the apps' folders, compressed and cached for a year.

STATIC_URL holds a version that changes with any file, so relative links in CSS and JavaScript are
versioned too. An address with another version or none still works, but is cached only briefly.
"""

import gzip
import re
from functools import lru_cache
from typing import BinaryIO, cast

from django.conf import settings
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import patch_vary_headers
from whitenoise.middleware import WhiteNoiseMiddleware

VERSION = re.compile(r"^/static/[0-9a-f]{12}/")
TEXT = (".css", ".js", ".json", ".map", ".svg", ".txt")
FOR_GOOD = "max-age=31536000, public, immutable"


class StaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        url = VERSION.sub("/static/", request.path_info)
        file = self.find_file(url) if self.autorefresh else self.files.get(url)
        if file is None:
            return cast(HttpResponseBase, self.get_response(request))
        response = cast(FileResponse, self.serve(file, request))
        if request.path_info.startswith(settings.STATIC_URL) and not settings.DEBUG:
            response["Cache-Control"] = FOR_GOOD
        if url.endswith(TEXT):
            patch_vary_headers(response, ["Accept-Encoding"])
            is_whole = request.method == "GET" and response.status_code == 200
            if is_whole and "gzip" in request.headers.get("Accept-Encoding", ""):
                return _compress_response(response)
        return response


def _compress_response(plain: FileResponse) -> HttpResponse:
    with cast(BinaryIO, plain.file_to_stream) as file:
        body = _compress(file.read())
    response = HttpResponse(body, headers=dict(plain.headers))
    response["Content-Encoding"] = "gzip"
    response["Content-Length"] = len(body)
    return response


@lru_cache(maxsize=256)
def _compress(content: bytes) -> bytes:
    return gzip.compress(content, mtime=0)
