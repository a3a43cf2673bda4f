"""Create, update and delete accounts."""

from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from accounts.models import User
from accounts.models.users import HANDLE_IS_TAKEN
from markets.trading.traders import close_account

PROFILE_FIELDS = ("handle", "time_zone", "just_the_papers")


@transaction.atomic
def create_user(email: str, password: str, *, operator: bool = False) -> User:
    """Make a verified account. An operator is a superuser, with the whole admin."""
    user = User(email=email, is_staff=operator, is_superuser=operator)
    user.set_password(password)
    user.full_clean()
    user.save()
    trust_address(user)
    return user


@transaction.atomic
def trust_address(user: User) -> None:
    """Make `user.email` the account's one address, verified without asking."""
    user.save(update_fields=["email"])
    EmailAddress.objects.filter(user=user).delete()
    EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)


def is_taken(email: str, *, besides: User) -> bool:
    return User.objects.filter(email=email.lower()).exclude(pk=besides.pk).exists()


def update_profile(user: User, **changes: object) -> User:
    """Return the user as changed, or raise `ValidationError` and leave `user` as it was."""
    changed = User.objects.get(pk=user.pk)
    for field, value in changes.items():
        setattr(changed, field, value)
    changed.clean_fields(exclude={field.name for field in User._meta.fields} - changes.keys())
    changed.clean()
    try:
        with transaction.atomic():
            changed.save(update_fields=changes)
    except IntegrityError:
        raise ValidationError({"handle": HANDLE_IS_TAKEN}) from None
    return changed


def delete_account(user: User) -> None:
    """Close the user's positions and delete all that is theirs. Ledger rows stay, with no name."""
    close_account(user)
    with transaction.atomic():
        for member in user.memberships.order_by("group"):
            member.end()
        user.suggestions.update(reason="")  # The papers stay with their groups, with no name.
        user.delete()
