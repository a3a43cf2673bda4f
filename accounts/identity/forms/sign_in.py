"""Define the forms for signing in, signing up and resetting a password."""

from typing import Any

from allauth.account import forms as allauth
from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from accounts.identity import pending_actions
from accounts.identity.account_mail import queue_placeholder, track_link
from accounts.models import User
from accounts.timezones import time_zones

NEW_PASSWORD_HELP = "At least 8 characters, and not a common password."


class Reworded(forms.BaseForm):
    """Give fields a label and a help text from `wording`, in place of allauth's."""

    wording: dict[str, tuple[str, str]] = {}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, (label, help_text) in self.wording.items():
            field = self.fields[name]
            field.label, field.help_text = label, help_text
            field.widget.attrs.pop("placeholder", None)


class TakesAddress(Reworded):
    """Limit a new address to `SIGNUP`'s domains. An old one still signs in and resets."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"].validators.append(_validate_address)
        if isinstance(settings.SIGNUP, list):
            self.fields["email"].help_text = f"One at {' or '.join(settings.SIGNUP)}."


def _validate_address(email: str) -> None:
    if len(email) > 254:
        raise ValidationError("An address has at most 254 characters.")
    domains = settings.SIGNUP
    if isinstance(domains, list) and email.rpartition("@")[2].lower() not in domains:
        raise ValidationError(f"This site is for addresses at {' or '.join(domains)}.")


class SignInForm(Reworded, allauth.LoginForm):  # type: ignore[misc]
    wording = {"login": ("E-mail address", ""), "password": ("Password", "")}


class SignUpForm(TakesAddress, allauth.SignupForm):  # type: ignore[misc]
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput)  # The browser's.

    wording = {
        "email": ("E-mail address", "Other readers never see it."),
        "password1": ("Password", NEW_PASSWORD_HELP),
    }

    def signup(self, request: HttpRequest, user: User) -> None:
        if self.cleaned_data["time_zone"] in time_zones():
            user.time_zone = self.cleaned_data["time_zone"]
        if settings.SENDS_MAIL and pending_actions.keep_if_wanted(
            request, request.POST.get("next"), is_sign_up=True
        ):
            user.pending_action = request.session[pending_actions.SESSION_KEY]
        user.save(update_fields=["time_zone", "pending_action"])


class ForgottenPasswordForm(Reworded, allauth.ResetPasswordForm):  # type: ignore[misc]
    wording = {"email": ("E-mail address", "")}

    def clean_email(self) -> str:
        email: str = super().clean_email().lower()
        # Never to an address that an account has only asked to change to.
        self.users = list(User.objects.filter(email=email, is_active=True))
        return email

    def save(self, request: HttpRequest, **options: Any) -> str:
        email: str = super().save(request, **options)
        if not self.users:
            track_link(request, email, queue_placeholder())
        return email


class ResetPasswordForm(Reworded, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    wording = {
        "password1": ("New password", NEW_PASSWORD_HELP),
        "password2": ("New password again", ""),
    }
