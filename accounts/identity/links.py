"""Sign the links in mail, so that each works for one account at one address and no other.

An id alone is not enough: it outlives a change of address, and is reused after a restore.
"""

from contextlib import suppress
from datetime import timedelta

from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from django.core.signing import BadSignature, Signer, TimestampSigner

from accounts.models import User

CONFIRMATION_AGE = timedelta(days=3)
UNSUBSCRIBE_SALT = "accounts.digests.unsubscribe"


def make_unsubscribe_token(user: User) -> str:
    return Signer(salt=_bind(UNSUBSCRIBE_SALT, user), sep=".").sign(str(user.pk))


def find_unsubscriber(token: str) -> User | None:
    user = User.objects.filter(pk=_read_id(token, ".")).first()
    if user is None:
        return None
    salts = [_bind(UNSUBSCRIBE_SALT, user)]
    if user.accepts_unbound_links:
        salts.append(UNSUBSCRIBE_SALT)
    for salt in salts:
        with suppress(BadSignature):
            Signer(salt=salt, sep=".").unsign(token)
            return user
    return None


def make_confirmation_key(address: EmailAddress) -> str:
    return _confirmation_signer(address).sign(str(address.pk))


def find_address_to_confirm(key: str) -> EmailAddress | None:
    if unbound := EmailConfirmationHMAC.from_key(key):  # allauth's own key: good for a sign-up.
        address, user = unbound.email_address, unbound.email_address.user
        return address if user.accepts_unbound_links and address.email == user.email else None
    if address := EmailAddress.objects.filter(pk=_read_id(key, ":"), verified=False).first():
        with suppress(BadSignature):
            _confirmation_signer(address).unsign(key, max_age=CONFIRMATION_AGE)
            return address
    return None


def _confirmation_signer(address: EmailAddress) -> TimestampSigner:
    user = address.user
    # A change that is asked for just as the password changes must not survive it either.
    password = "" if address.email == user.email else user.password
    return TimestampSigner(salt=_bind(f"accounts.confirm {address.email} {password}", user))


def _bind(purpose: str, user: User) -> str:
    return f"{purpose} {user.pk} {user.email} {user.link_salt}"


def _read_id(token: str, separator: str) -> int:
    try:
        return int(token.partition(separator)[0])
    except ValueError:
        return 0
