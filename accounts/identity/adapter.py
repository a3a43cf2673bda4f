"""Our rules for django-allauth."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from accounts.identity import pending_actions
from accounts.identity.users import is_taken
from accounts.models import User

logger = logging.getLogger(__name__)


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
        if pending_actions.SESSION_KEY in request.session:
            options["redirect_url"] = reverse("resume")
        response: HttpResponse = super().post_login(request, user, **options)
        return response

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        # allauth looks only for verified rivals, but an unverified account holds its address too.
        if is_taken(email_address.email, besides=email_address.user):
            messages.error(request, self.error_messages["email_taken"])
            return False
        return bool(super().confirm_email(request, email_address))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:  # Which every SMTP error is.
            logger.error("Could not send %s: %s", template_prefix, error)
            messages.error(
                self.request,
                "We could not send you mail just now. If you are waiting for a link, "
                "ask for it again in a few minutes.",
            )
