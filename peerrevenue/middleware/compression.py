"""Compress pages with gzip, at a level that suits what is sent only once."""

import secrets
from gzip import GzipFile
from io import BytesIO

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.cache import patch_vary_headers

from papers.lib.responses import accepts_gzip

# Django's is fixed at 6, which takes nearly twice as long to make a listing 4% smaller.
LEVEL = 4
LARGE = 20_000  # Bytes.


class QuickGZipMiddleware(GZipMiddleware):
    """Compress large pages at `LEVEL`, and leave every other response to Django."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if not (isinstance(response, HttpResponse) and _is_large_page(response)):
            return super().process_response(request, response)
        patch_vary_headers(response, ["Accept-Encoding"])
        if accepts_gzip(request):
            response.content = self._compress(response.content)
            response["Content-Encoding"], response["Content-Length"] = "gzip", len(response.content)
            if response.get("ETag", "").startswith('"'):
                response["ETag"] = f"W/{response['ETag']}"
        return response

    def _compress(self, content: bytes) -> bytes:
        # As in Django, a file name of random length hides the true size from a BREACH attack.
        padding, packed = "a" * secrets.randbelow(self.max_random_bytes), BytesIO()
        with GzipFile(padding, "wb", LEVEL, packed, mtime=0) as file:
            file.write(content)
        return packed.getvalue()


def _is_large_page(response: HttpResponse) -> bool:
    return len(response.content) > LARGE and "Content-Encoding" not in response
