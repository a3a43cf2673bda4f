"""Route the settings, token and data pages."""

from django.urls import path
from django.views.generic import RedirectView

from accounts.profile import views

urlpatterns = [
    path("accounts/", RedirectView.as_view(pattern_name="settings")),
    path("accounts/settings/", views.profile, name="settings"),
    path("accounts/tokens/", views.tokens, name="tokens"),
    path("accounts/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke-token"),
    path("accounts/data/", views.data, name="account-data"),
    path("accounts/data/export/", views.export, name="export-account"),
]
