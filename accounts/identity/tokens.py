"""Issuing and checking API tokens."""

import hashlib
import secrets

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from accounts.models import ApiToken, User
from papers.lib.locks import lock
from papers.lib.writes import optional_write

MAX_TOKENS = 20


@transaction.atomic
def issue_token(user: User, name: str) -> str:
    """Make a token and return its text, which cannot be had again."""
    lock(user)
    if user.api_tokens.count() >= MAX_TOKENS:
        raise ValidationError(f"An account may have {MAX_TOKENS} tokens. Revoke one first.")
    text = f"pr_{secrets.token_urlsafe(32)}"
    ApiToken.objects.create(user=user, name=name, digest=_hash(text), ending=text[-4:])
    return text


def find_token(text: str) -> ApiToken | None:
    try:
        token = ApiToken.objects.select_related("user").get(digest=_hash(text))
    except ApiToken.DoesNotExist:
        return None
    if not token.user.is_active:
        return None
    if token.active_on < (today := timezone.localdate()):
        with optional_write():
            ApiToken.objects.filter(pk=token.pk).update(active_on=today)
    return token


def _hash(text: str) -> str:
    # The text is 256 random bits, so a fast hash with no salt is enough.
    return hashlib.sha256(text.encode()).hexdigest()
