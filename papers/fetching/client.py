"""Send requests to arXiv: one at a time across all processes, with retries and back-off."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, timedelta
from email.utils import parsedate_to_datetime
from functools import cache, cached_property
from importlib.metadata import PackageNotFoundError, version
from ssl import SSLContext
from typing import TypeVar

import httpx
from django.conf import settings
from django.utils import timezone

from papers.arxiv import atom, oai
from papers.arxiv.checks import FEW_ODD, BadReplyError
from papers.fetching import lease
from papers.fetching.clock import check_clock, measure_clock
from papers.fetching.download import Reply, download
from papers.fetching.errors import ArxivError, ForbiddenError, TemporaryError
from papers.models import FetchState

T = TypeVar("T")

TRIES = 3
REDIRECTS = 3
# In seconds. The pause doubles with each try; a longer Retry-After ends the attempt instead.
FIRST_PAUSE = 1
LONGEST_PAUSE = 60
LONGEST_RETRY_AFTER = 24 * 3600
# arXiv throttles with 406 too.
TEMPORARY = {406, 408, 429, 500, 502, 503, 504}
ACCEPT = "application/atom+xml, application/xml, text/xml, */*;q=0.1"


class Client:
    """Read arXiv's feeds and OAI-PMH records, or raise `ArxivError`.

    `meanwhile` is called often during every wait, and raises to give up. A client `for_reader`
    goes first, tries once, and does not mind a wrong clock.
    """

    def __init__(self, meanwhile: Callable[[], None], *, for_reader: bool = False) -> None:
        self.requests = 0
        self.tries = 1 if for_reader else TRIES
        self.clock_ahead: timedelta | None = None  # By the last reply; see `measure_clock`.
        self._meanwhile = meanwhile
        self._for_reader = for_reader

    def read_feed(self, names: list[str]) -> atom.Feed:
        url = httpx.URL(f"{settings.ARXIV_FEED_URL.rstrip('/')}/atom/{'+'.join(names)}")
        return self._get(url, atom.parse_feed)

    def read_records(self, **query: str) -> oai.Page:
        def parse(body: bytes) -> oai.Page:
            page = oai.parse_page(body)
            if "resumptionToken" in query and not (page.items or page.odd):
                raise BadReplyError("it is an empty page in the middle of a list")
            if len(page.odd) > FEW_ODD and not page.items:
                raise BadReplyError(f"none of its records can be read ({page.odd[0].reason})")
            return page

        return self._get(httpx.URL(settings.ARXIV_OAI_URL).copy_merge_params(query), parse)

    def close(self) -> None:
        self._http.close()

    @cached_property
    def _http(self) -> httpx.Client:
        return httpx.Client(
            headers={"User-Agent": user_agent(), "Accept": ACCEPT, "Accept-Encoding": "gzip"},
            timeout=settings.ARXIV_TIMEOUT,
            verify=_tls_context(),
        )

    def _get(self, url: httpx.URL, parse: Callable[[bytes], T]) -> T:
        for tried in range(self.tries):
            pause = max(FIRST_PAUSE, settings.ARXIV_DELAY) * 2**tried
            try:
                return self._try(url, parse, pause)
            except TemporaryError as error:
                failure = error
                if error.wait > LONGEST_PAUSE:
                    break
        raise failure

    def _try(self, url: httpx.URL, parse: Callable[[bytes], T], pause: float) -> T:
        for _ in range(REDIRECTS + 1):
            reply = self._request(url, pause)
            if reply.status == httpx.codes.OK:
                try:
                    return parse(reply.body)
                except BadReplyError as error:
                    raise TemporaryError(f"a reply could not be used, as {error}") from error
            try:
                url = url.join(reply.headers["Location"])
            except httpx.InvalidURL:
                break
        raise ArxivError("its redirects led nowhere")

    def _request(self, url: httpx.URL, pause: float) -> Reply:
        """Send one request in its turn. After a failure, every process waits out the pause."""
        turn = lease.Turn(lease.REQUEST)
        turn.wait(self._meanwhile, for_reader=self._for_reader)
        rest = settings.ARXIV_DELAY

        def meanwhile() -> None:
            self._meanwhile()
            turn.renew()

        try:
            self.requests += 1
            reply = download(self._http, url, meanwhile)
            self.clock_ahead = measure_clock(reply.headers)
            if not self._for_reader and reply.status != httpx.codes.FORBIDDEN:
                check_clock(self.clock_ahead)
            return _check_status(reply)
        except TemporaryError as error:
            if error.wait > LONGEST_PAUSE:
                until = timezone.now() + timedelta(seconds=error.wait)
                FetchState.objects.load().record(paused_until=until)
            else:
                pause = max(pause, error.wait)
            rest = max(rest, pause)
            raise
        except ForbiddenError:
            FetchState.objects.load().record(forbidden=True)
            raise
        finally:
            turn.release(rest)


def user_agent() -> str:
    product = "PeerRevenue"
    with suppress(PackageNotFoundError):
        product += f"/{version('peerrevenue')}"
    details = ["a reader of arXiv's daily listings"]
    if settings.SITE_URL_IS_SET:
        details.append(f"+{settings.SITE_URL}")
    if settings.ADMIN_EMAIL:
        details.append(f"mailto:{settings.ADMIN_EMAIL}")
    return f"{product} ({'; '.join(details)})".encode("ascii", "replace").decode()


@cache
def _tls_context() -> SSLContext:
    """Load the certificates once, since that takes longer than most requests."""
    return httpx.create_ssl_context()


def _check_status(reply: Reply) -> Reply:
    is_redirect = httpx.codes.is_redirect(reply.status) and "Location" in reply.headers
    if reply.status == httpx.codes.OK or is_redirect:
        return reply
    message = f"the answer was {reply.status} {httpx.codes.get_reason_phrase(reply.status)}".strip()
    if reply.status == httpx.codes.FORBIDDEN:
        raise ForbiddenError(message, status=reply.status)
    if reply.status in TEMPORARY:
        wait = _retry_after(reply.headers.get("Retry-After", ""))
        raise TemporaryError(message, wait, status=reply.status)
    raise ArxivError(message, status=reply.status)


def _retry_after(header: str) -> float:
    """Return the seconds in a Retry-After header, which may also be a date."""
    try:
        if header.isdecimal():
            return min(int(header), LONGEST_RETRY_AFTER)
        moment = parsedate_to_datetime(header)
        wait = moment.replace(tzinfo=moment.tzinfo or UTC) - timezone.now()
    except (ValueError, OverflowError):
        return 0
    return min(wait.total_seconds(), LONGEST_RETRY_AFTER)
