"""Our rules for django-allauth."""

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.SIGNUP != "closed"

    def clean_email(self, email: str) -> str:
        domains = settings.SIGNUP
        if isinstance(domains, list) and email.rpartition("@")[2].lower() not in domains:
            raise ValidationError(f"This site is for addresses at {' or '.join(domains)}.")
        return email
