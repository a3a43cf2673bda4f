"""Define the forms that change an address or a password, or delete an account."""

from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django import forms
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from accounts.identity.forms.sign_in import ResetPasswordForm, Reworded, TakesAddress
from accounts.identity.users import is_taken, trust_address
from accounts.models import User


class AsksPassword(forms.Form):
    """Ask for the password again, so that a borrowed browser is not enough."""

    user: User

    password = forms.CharField(
        label="Your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise ValidationError("That is not your password.")


class ChangeAddressForm(TakesAddress, AsksPassword, allauth.AddEmailForm):  # type: ignore[misc]
    wording = {"email": ("New address", "")}
    field_order = ["email", "password"]

    def clean_email(self) -> str:
        email: str = super().clean_email()
        # With mail, only the address's owner learns that it is taken, by following the link.
        if not settings.SENDS_MAIL and is_taken(email, besides=self.user):
            raise get_adapter().validation_error("email_taken")
        return email

    def save(self, request: HttpRequest) -> EmailAddress:
        if settings.SENDS_MAIL:
            return super().save(request)
        self.user.email = self.cleaned_data["email"]
        trust_address(self.user)
        messages.success(request, "Your address is changed.")
        return EmailAddress.objects.get(user=self.user)


class ChangePasswordForm(Reworded, allauth.ChangePasswordForm):  # type: ignore[misc]
    wording = {"oldpassword": ("Current password", ""), **ResetPasswordForm.wording}


class FirstPasswordForm(Reworded, allauth.SetPasswordForm):  # type: ignore[misc]
    wording = ResetPasswordForm.wording


class DeleteAccountForm(AsksPassword):
    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
