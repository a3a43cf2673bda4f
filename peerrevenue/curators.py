"""Create the curators' group, and set its permissions."""

from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission

from peerrevenue.ops.database import is_migrated

GROUP = "Curators"

# Nothing in these apps is private to a reader, or names one by more than their handle.
OPEN_APPS = ("papers", "markets", "peerrevenue")
RIGHTS = {
    "accounts.view_digest",
    "admin.view_logentry",
    "markets.change_stock",  # Open, halt, reopen and retire.
    "markets.change_trader",  # Exclude from the tables.
    "papers.add_listing",
    "papers.add_term",
    "papers.change_category",
    "papers.change_listing",  # Fetch now, and mark as having no listing.
    "papers.change_paper",
    "papers.change_proposal",
    "papers.change_term",
    "papers.delete_term",
}


def keep_curator_group(**kwargs: Any) -> None:
    """After `migrate`, give the group exactly its rights."""
    if not is_migrated():
        return  # The tables are not those of today's models.
    for app in apps.get_app_configs():  # Django may not have reached them all yet.
        create_permissions(app, verbosity=0)
    group, _ = Group.objects.get_or_create(name=GROUP)
    permissions = Permission.objects.select_related("content_type")
    group.permissions.set([permission for permission in permissions if _is_granted(permission)])


def _is_granted(permission: Permission) -> bool:
    app, codename = permission.content_type.app_label, permission.codename
    return f"{app}.{codename}" in RIGHTS or (app in OPEN_APPS and codename.startswith("view_"))
