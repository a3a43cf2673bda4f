"""Authenticate and rate-limit API requests by their bearer token."""

from django.conf import settings
from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts.identity.tokens import find_token
from accounts.models import ApiToken
from papers.api.errors import ApiError, RateLimitedError
from papers.lib.rate_limits import RateLimit


class TokenAuth(HttpBearer):
    """Set `request.user` to the token's owner, so that routes need know nothing of tokens.

    A read-only token may only GET, unless a route that changes nothing says `only_reads`.
    """

    def __init__(self, *, only_reads: bool = False) -> None:
        super().__init__()
        self.only_reads = only_reads

    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        found = find_token(token.strip())
        if found is None:
            return None
        limit = RateLimit("api", settings.API_REQUESTS_PER_MINUTE, 60)
        if wait := limit.spend(found.pk):
            raise RateLimitedError(f"A token may make {limit.count:,} requests a minute.", wait)
        if found.read_only and request.method != "GET" and not self.only_reads:
            raise ApiError(403, "read_only", "This token is read-only, so it can change nothing.")
        request.user = found.user
        return found
