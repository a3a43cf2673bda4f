"""Everything that the site holds about one reader."""

from typing import Any

from allauth.account.models import EmailAddress
from django.contrib.admin.models import LogEntry
from django.utils import timezone

from accounts.models import User
from accounts.users import PROFILE_FIELDS


def export_account(user: User) -> dict[str, Any]:
    """For `DjangoJSONEncoder`. It holds no secret: no password, token or hash of either."""
    return {
        "exported_at": timezone.now(),
        "account": _account(user),
        "api_tokens": list(
            user.api_tokens.order_by("pk").values("name", "ending", "created_at", "active_on")
        ),
        "watches": list(user.watches.order_by("pk").values("kind", "value", "created_at")),
        "curation": _curation(user),
    }


def _account(user: User) -> dict[str, Any]:
    fields = ("email", *PROFILE_FIELDS, "date_joined", "last_login", "is_staff", "is_superuser")
    return {field: getattr(user, field) for field in fields} | {
        "addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "groups": list(user.groups.values_list("name", flat=True)),
        "permissions": list(user.user_permissions.values_list("codename", flat=True)),
    }


def _curation(user: User) -> list[dict[str, Any]]:
    return [
        {"at": entry.action_time, "action": str(entry)}
        for entry in LogEntry.objects.filter(user=user).order_by("pk")
    ]
