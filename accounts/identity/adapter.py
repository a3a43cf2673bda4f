"""Adapt django-allauth: who may sign up, where a sign-in leads, and how its mail is sent."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.core import ratelimit
from allauth.utils import build_absolute_uri
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.identity import pending_actions
from accounts.identity.account_mail import queue_mail, track_link
from accounts.identity.links import make_confirmation_key
from accounts.identity.users import is_taken
from accounts.models import User

CONFIRMATION_MAILS = {
    "account/email/email_confirmation",
    "account/email/email_confirmation_signup",
    "account/email/account_already_exists",  # Sent in its place, and must look no different.
}
RESET_MAIL = "account/email/password_reset_key"


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "duplicate_email": "Your account already has that address.",
        "email_password_mismatch": "That address and password do not match an account.",
        "email_taken": "Another account has that address.",
        "enter_current_password": "That is not your password.",
        "incorrect_password": "That is not your password.",
        "too_many_login_attempts": "Too many wrong passwords. Try again in five minutes.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGNUP != "closed"

    def is_email_verified(self, request: HttpRequest, email: str) -> bool:
        return not settings.SENDS_MAIL

    def post_login(self, request: HttpRequest, user: User, **options: Any) -> HttpResponse:
        if pending_actions.keep_if_wanted(request, options["redirect_url"], options["signup"]):
            options["redirect_url"] = reverse("resume")
        response: HttpResponse = super().post_login(request, user, **options)
        return response

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        # allauth looks only for verified rivals, but an unverified account holds its address too.
        if is_taken(email_address.email, besides=email_address.user):
            messages.error(request, self.error_messages["email_taken"])
            return False
        return bool(super().confirm_email(request, email_address))

    def get_email_confirmation_url(
        self, request: HttpRequest, emailconfirmation: EmailConfirmationHMAC
    ) -> str:
        key = make_confirmation_key(emailconfirmation.email_address)
        return str(build_absolute_uri(request, reverse("account_confirm_email", args=[key])))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        request, is_confirmation = self.request, template_prefix in CONFIRMATION_MAILS
        if is_confirmation and not ratelimit.consume(request, action="mail_link", key=email):
            track_link(request, email, None)
            return
        mail = self.render_mail(template_prefix, email, {"email": email, **context})
        owner = context.get("user") or User.objects.filter(email=email).first()
        if owner is None and request.user.is_authenticated:
            owner = request.user
        mail_id = queue_mail(owner, email, mail.subject, mail.body)
        if is_confirmation or template_prefix == RESET_MAIL:
            track_link(request, email, mail_id)
