from django.http import HttpRequest
from ninja.security import HttpBearer

from accounts.models import ApiToken
from accounts.tokens import find_token


class TokenAuth(HttpBearer):
    """Makes the token's owner `request.user`, so that routes need know nothing of tokens."""

    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        found = find_token(token)
        if found:
            request.user = found.user
        return found
