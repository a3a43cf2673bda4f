"""Log requests and mail errors to the operator, with secrets removed."""

import logging
import re
import time
from collections.abc import Callable
from threading import Thread
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.core.mail import mail_admins
from django.http import HttpRequest, HttpResponse

HIDDEN = "[hidden]"
# Each pattern matches what leads up to a secret in its first group, and then the secret.
SECRETS = [
    re.compile(pattern)
    for pattern in (
        r"(/watchlist/feed/|/accounts/(?:unsubscribe|confirm-email|password/reset/key)/)[^\s/'\"]+",
        r"(/groups/join/)\w+",
        r"(\bpr_)[\w-]{20,}",
        r"(://[^\s/:@]*:)[^\s/]+(?=@)",
        r"(DETAIL:  ).*",  # PostgreSQL quotes the row that it refused.
    )
]
SHORTEST_PASSWORD = 6  # Hiding a shorter one would garble ordinary words.
MAILS_AN_HOUR = 10

requests = logging.getLogger("peerrevenue.requests")


def redact(text: str) -> str:
    for pattern in SECRETS:
        text = pattern.sub(rf"\1{HIDDEN}", text)
    for secret in (
        settings.SECRET_KEY,
        settings.EMAIL_HOST_PASSWORD,
        str(settings.DATABASES["default"].get("PASSWORD", "")),
        unquote(urlsplit(settings.REDIS_URL).password or ""),
    ):
        if len(secret) >= SHORTEST_PASSWORD:
            text = text.replace(secret, HIDDEN)
    return text


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))


class ErrorMailHandler(logging.Handler):
    """Mail the operator what the log shows, once an hour for each kind of error.

    Django's own report would add the request's cookies, form and headers.
    """

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.mailed_at: dict[tuple[str, int, str], float] = {}

    def emit(self, record: logging.LogRecord) -> None:
        now = time.monotonic()
        error = record.exc_info and record.exc_info[0]
        kind = record.pathname, record.lineno, error.__name__ if error else ""
        self.mailed_at = {kind: at for kind, at in self.mailed_at.items() if now - at < 3600}
        if kind in self.mailed_at or len(self.mailed_at) >= MAILS_AN_HOUR:
            return
        self.mailed_at[kind] = now
        subject = " ".join(redact(record.getMessage()).split())[:120]
        body = f"{self.format(record)}\n\nFor an hour, errors like this one go only to the log."
        # In a thread, so that a slow mail server holds up no request.
        Thread(target=mail_admins, args=[subject, body], kwargs={"fail_silently": True}).start()


class UnknownHostFilter(logging.Filter):
    """Advise setting SITE_URL, where Django would advise editing ALLOWED_HOSTS."""

    def filter(self, record: logging.LogRecord) -> bool:
        host = getattr(record, "request", HttpRequest()).META.get("HTTP_HOST", "")
        record.msg = "A request for the host %r was refused. If that is this site, set SITE_URL."
        record.args, record.exc_info = (host[:100],), None
        return True


def log_requests(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Log a line for each request, without its query: a reader's searches are private."""

    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        requests.info(
            "%s %s %r %d %.0f ms",
            request.META.get("REMOTE_ADDR"),
            request.method,
            request.path,
            response.status_code,
            (time.perf_counter() - began) * 1000,
        )
        return response

    return middleware
