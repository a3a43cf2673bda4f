"""Gather the routes of every feature in `accounts`."""

from django.urls import include, path

urlpatterns = [
    path("", include("accounts.identity.urls")),
    path("", include("accounts.watching.urls")),
    path("", include("accounts.library.urls")),
    path("", include("accounts.recommending.urls")),
    path("", include("accounts.related.urls")),
    path("", include("accounts.inbox.urls")),
    path("", include("accounts.groups.urls")),
    path("", include("accounts.digests.urls")),
    path("", include("accounts.profile.urls")),
]
