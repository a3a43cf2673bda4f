"""Issuing and checking API tokens."""

import hashlib
import secrets

from accounts.models import ApiToken, User


def issue_token(user: User, name: str) -> str:
    """Make a token and return its text, which cannot be had again."""
    text = f"pr_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, digest=_hash(text))
    return text


def find_token(text: str) -> ApiToken | None:
    tokens = ApiToken.objects.select_related("user")
    return tokens.filter(digest=_hash(text), user__is_active=True).first()


def _hash(text: str) -> str:
    # The text is 256 random bits, so a fast hash with no salt is enough.
    return hashlib.sha256(text.encode()).hexdigest()
