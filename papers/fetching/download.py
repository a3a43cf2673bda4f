"""Make one HTTP request, bounded in time and size."""

import time
import zlib
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Thread

import httpx
from django.conf import settings

from papers.fetching.errors import ArxivError, ConnectTimeoutError, TemporaryError, UnreachableError

# arXiv's largest pages are about 8 MB.
MAX_BYTES = 50_000_000
# ARXIV_TIMEOUT bounds a silence; a whole reply may take this many times as long.
SLOWNESS = 3
POLL = 0.01


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes


def download(http: httpx.Client, url: httpx.URL, meanwhile: Callable[[], None]) -> Reply:
    """Get a URL. `meanwhile` is called often, and raises to give up.

    The request runs in a thread, so that neither a stop nor the deadline waits for the socket.
    """
    limit = settings.ARXIV_TIMEOUT * SLOWNESS
    deadline = time.monotonic() + limit
    future: Future[Reply] = Future()

    def work() -> None:
        try:
            future.set_result(_read(http, url, deadline))
        except Exception as error:
            future.set_exception(error)

    Thread(target=work, name="arxiv-request", daemon=True).start()
    try:
        while not future.done():
            meanwhile()
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(POLL)
        return future.result()
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        cause = str(error).rpartition("] ")[2].lower()  # Without its "[Errno 111] ".
        kind = ConnectTimeoutError if isinstance(error, httpx.ConnectTimeout) else UnreachableError
        raise kind(f"there is no connection to {url.host} ({cause})") from error
    except httpx.TimeoutException as error:
        raise TemporaryError(f"no reply came for {settings.ARXIV_TIMEOUT} seconds") from error
    except TimeoutError as error:
        raise TemporaryError(f"a reply was still unfinished after {limit} seconds") from error
    except (httpx.HTTPError, zlib.error) as error:
        raise TemporaryError(f"a reply broke off ({error})") from error


def _read(http: httpx.Client, url: httpx.URL, deadline: float) -> Reply:
    with http.stream("GET", url) as response:
        body = bytearray()
        if response.status_code == httpx.codes.OK:
            # httpx would inflate a chunk to any size before we could measure it.
            is_packed = response.headers.get("Content-Encoding", "").lower() == "gzip"
            inflater = zlib.decompressobj(zlib.MAX_WBITS | 16)
            for chunk in response.iter_raw():
                room = MAX_BYTES + 1 - len(body)
                body += inflater.decompress(chunk, room) if is_packed else chunk
                if max(len(body), response.num_bytes_downloaded) > MAX_BYTES:
                    raise ArxivError(f"a reply was over {MAX_BYTES // 1_000_000} MB")
                if time.monotonic() > deadline:
                    raise TimeoutError
        return Reply(response.status_code, response.headers, bytes(body))
