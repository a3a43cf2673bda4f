from django.urls import path

from accounts.views import digests

urlpatterns = [
    path("accounts/digest/", digests.digest_settings, name="digest-settings"),
    path("accounts/digest/preview/", digests.preview, name="digest-preview"),
    path("accounts/unsubscribe/<str:token>/", digests.unsubscribe, name="unsubscribe"),
]
