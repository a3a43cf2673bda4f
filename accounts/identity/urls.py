"""Route signing up and in. These come before allauth's routes, two of which they replace."""

from django.urls import path, re_path

from accounts.identity import pending_actions, views

urlpatterns = [
    path("accounts/resume/", pending_actions.resume, name="resume"),
    path("accounts/signup/", views.SignUpView.as_view(), name="account_signup"),
    re_path(
        r"^accounts/confirm-email/(?P<key>[-:\w]+)/$",
        views.ConfirmAddressView.as_view(),
        name="account_confirm_email",
    ),
]
