from django.urls import path
from django.views.generic import RedirectView

from accounts.views import profile

urlpatterns = [
    path("accounts/", RedirectView.as_view(pattern_name="settings")),
    path("accounts/settings/", profile.profile, name="settings"),
    path("accounts/tokens/", profile.tokens, name="tokens"),
    path("accounts/tokens/<int:pk>/revoke/", profile.revoke_token, name="revoke-token"),
    path("accounts/data/", profile.data, name="account-data"),
    path("accounts/data/export/", profile.export, name="export-account"),
]
