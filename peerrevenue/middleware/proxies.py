"""Read the client's address and scheme from a trusted reverse proxy's headers."""

from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port

from papers.middleware import View
from peerrevenue.views.errors import explain

SCHEME = "wsgi.url_scheme"
PROBE = "peerrevenue.probe"


def read_proxy_headers(get_response: View) -> View:
    """Believe X-Forwarded-For and -Proto from TRUSTED_PROXIES, and from nobody else."""

    def middleware(request: HttpRequest) -> HttpResponse:
        meta = request.META
        hops = meta.pop("HTTP_X_FORWARDED_FOR", "")
        scheme = meta.pop("HTTP_X_FORWARDED_PROTO", "").split(",")[0].strip().lower()
        peer = meta.get("REMOTE_ADDR", "")
        if (hops or scheme) and _is_trusted(peer):
            meta["REMOTE_ADDR"] = _find_client(peer, hops)
            meta[SCHEME] = (
                scheme if scheme in {"http", "https"} else urlsplit(settings.SITE_URL).scheme
            )
        elif scheme == "https" and settings.SECURE_SSL_REDIRECT and not request.is_secure():
            # A redirect to https would come straight back here, for ever.
            detail = f"The proxy at {peer} is not among this site’s TRUSTED_PROXIES."
            return explain(request, 400, "bad_request", "Unknown proxy", detail)
        return get_response(request)

    return middleware


def shield_probes(get_response: View) -> View:
    """Keep SecurityMiddleware from redirecting this machine's own requests to https.

    It can exempt only paths, so they pass it as secure, and `unshield_probes` follows it.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.SECURE_SSL_REDIRECT and not request.is_secure() and _is_probe(request):
            request.META.update({PROBE: True, SCHEME: "https"})
        return get_response(request)

    return middleware


def unshield_probes(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.META.pop(PROBE, False):
            request.META[SCHEME] = "http"
        return get_response(request)

    return middleware


@lru_cache(maxsize=4096)
def parse_address(text: str) -> IPv4Address | IPv6Address | None:
    """Parse an IP address, with or without the port that some proxies add."""
    for candidate in (text, text.rpartition(":")[0]):
        with suppress(ValueError):
            address = ip_address(candidate.strip("[]"))
            return getattr(address, "ipv4_mapped", None) or address
    return None


def _is_trusted(text: str) -> bool:
    address = parse_address(text)
    return address is not None and any(address in network for network in settings.TRUSTED_PROXIES)


def _find_client(peer: str, hops: str) -> str:
    """Return the nearest hop that is not our proxy. Anything beyond it could be forged."""
    client = peer
    for hop in reversed(hops.split(",")):
        address = parse_address(hop.strip()[:64])
        if address is None or not _is_trusted(client):
            break
        client = str(address)
    return client


def _is_probe(request: HttpRequest) -> bool:
    client = parse_address(request.META.get("REMOTE_ADDR", ""))
    host, _ = split_domain_port(request.headers.get("Host", ""))
    return client is not None and client.is_loopback and host in settings.LOOPBACK_HOSTS
