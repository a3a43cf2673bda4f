"""Check a webhook's address, store it, and post to it.

The address is a secret. No message here holds it, nor the text of an error that might.
"""

from typing import NamedTuple

import httpx
from django.conf import settings
from django.core.exceptions import ValidationError

from accounts.models import ReadingGroup, Webhook
from accounts.models.groups import MAX_ADDRESS_LENGTH
from papers.lib.rate_limits import RateLimit

TIMEOUT_SECONDS = 10
TESTS = RateLimit("webhook-tests", 20, 3600)
DEFAULT_PORTS = {"https": 443, "http": 80}
DISCORD_HOSTS = ("discord.com", "discordapp.com")
BUSY_STATUSES = (429, 503)


class Outcome(NamedTuple):
    sentence: str
    may_retry: bool = False  # The post surely did not arrive, and the trouble may pass.


def check_address(address: str) -> httpx.URL:
    """Parse an address as the sender will, and refuse it unless `WEBHOOK_HOSTS` allows it."""
    if len(address) > MAX_ADDRESS_LENGTH:
        raise ValidationError(f"A webhook’s address has at most {MAX_ADDRESS_LENGTH:,} characters.")
    try:
        url = httpx.URL(address)
        host = url.host
    except (httpx.InvalidURL, UnicodeError):
        raise ValidationError("That is not a web address.") from None
    if url.scheme not in DEFAULT_PORTS or url.userinfo:
        raise ValidationError("A webhook’s address starts with https:// and then its host.")
    port = DEFAULT_PORTS[url.scheme] if url.port is None else url.port
    names = {f"[{host}]:{port}" if ":" in host else f"{host}:{port}"}
    if (url.scheme, port) == ("https", 443):
        names.add(host)
    if names.isdisjoint(settings.WEBHOOK_HOSTS):
        allowed = ", ".join(settings.WEBHOOK_HOSTS) or "no host"
        raise ValidationError(
            f"This site posts only to {allowed}, by https unless a port is named. "
            "Its operator can add your chat’s host to WEBHOOK_HOSTS."
        )
    return url


def set_webhook(group: ReadingGroup, address: str) -> None:
    """Add or replace a group's webhook. What was posted to the old one is not posted again."""
    url = check_address(address.strip())
    path = url.raw_path.decode().partition("?")[0].rstrip("/")  # With its percent codes.
    if url.host in DISCORD_HOSTS and not path.endswith("/slack"):
        url = url.copy_with(path=f"{path}/slack")  # Where Discord takes Slack's format.
    address = str(url)
    check_address(address)  # It may have grown too long.
    fresh = {"address": address, "retry_at": None, "outcome": "", "outcome_at": None}
    Webhook.objects.update_or_create(group=group, defaults=fresh)


def request_test(group: ReadingGroup) -> None:
    if TESTS.spend(group.pk):
        raise ValidationError(f"A group may send {TESTS.count} tests an hour. Try again later.")
    Webhook.objects.filter(group=group).update(test_is_wanted=True)


def post(address: str, text: str) -> Outcome:
    """Post a message. Follow no redirect, and read nothing of the reply but its status."""
    try:
        url = check_address(address)
    except ValidationError:
        return Outcome("Not sent: this site no longer posts to that host.")
    body = {"text": text, "unfurl_links": False}
    try:
        with httpx.stream(
            "POST", url, json=body, timeout=TIMEOUT_SECONDS, follow_redirects=False
        ) as reply:
            return _read_status(reply.status_code)
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
        return Outcome("Not sent: the chat could not be reached.", may_retry=True)
    except httpx.HTTPError:
        return Outcome("The chat did not answer, so it may not have arrived.")


def _read_status(status: int) -> Outcome:
    if httpx.codes.is_success(status):
        return Outcome("Delivered.")
    if status in BUSY_STATUSES:
        return Outcome(f"Not sent: the chat was busy ({status}).", may_retry=True)
    if httpx.codes.is_redirect(status):
        return Outcome(
            f"Not sent: the chat answered with a redirect ({status}). Check the address."
        )
    if httpx.codes.is_client_error(status):
        return Outcome(f"Not sent: the chat refused it ({status}). Has the webhook been deleted?")
    return Outcome(f"The chat had an error ({status}), so it may not have arrived.")
