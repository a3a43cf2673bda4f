"""Issue and check API tokens."""

import hashlib
import secrets
from base64 import urlsafe_b64encode

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from accounts.models import ApiToken, User
from papers.lib.locks import lock
from papers.lib.writes import optional_write

MAX_TOKENS = 20


def derive_token(seed: str) -> str:
    """Make a token's text from a secret seed. The same seed gives the same text."""
    bits = salted_hmac("accounts.tokens", seed, algorithm="sha256").digest()
    return f"pr_{urlsafe_b64encode(bits).decode().rstrip('=')}"


@transaction.atomic
def issue_token(user: User, name: str, text: str = "", *, read_only: bool = False) -> str:
    """Store a token's hash, unless it is there already, and return its text."""
    text = text or derive_token(secrets.token_urlsafe(32))
    lock(user)
    if user.api_tokens.filter(digest=hash_token(text)).exists():
        return text
    if user.api_tokens.count() >= MAX_TOKENS:
        raise ValidationError(f"An account may have {MAX_TOKENS} tokens. Revoke one first.")
    user.api_tokens.create(
        name=name, digest=hash_token(text), ending=text[-4:], read_only=read_only
    )
    return text


def find_token(text: str) -> ApiToken | None:
    try:
        token = ApiToken.objects.select_related("user").get(digest=hash_token(text))
    except ApiToken.DoesNotExist:
        return None
    if not token.user.is_active:
        return None
    if token.active_on < (today := timezone.localdate()):
        with optional_write():
            ApiToken.objects.filter(pk=token.pk).update(active_on=today)
    return token


def hash_token(text: str) -> str:
    # The text is 256 random bits, so a fast hash with no salt is enough.
    return hashlib.sha256(text.encode()).hexdigest()
