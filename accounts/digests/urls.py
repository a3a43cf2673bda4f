"""Route the digest's settings, preview and unsubscribe pages."""

from django.urls import path

from accounts.digests import views

urlpatterns = [
    path("accounts/digest/", views.digest_settings, name="digest-settings"),
    path("accounts/digest/preview/", views.preview, name="digest-preview"),
    path("accounts/digest/<slug:name>/papers/", views.digest_papers, name="digest-papers"),
    path("accounts/unsubscribe/<str:token>/", views.unsubscribe, name="unsubscribe"),
]
