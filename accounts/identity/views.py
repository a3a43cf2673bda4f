"""Replace allauth's views for signing up and for confirming an address."""

from typing import Any

from allauth.account import views as allauth
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailConfirmationHMAC
from django.conf import settings
from django.db import IntegrityError
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.identity import pending_actions
from accounts.identity.links import find_address_to_confirm


class SignUpView(allauth.SignupView):  # type: ignore[misc]
    def form_valid(self, form: BaseForm) -> Any:
        try:
            return super().form_valid(form)
        except IntegrityError:  # Another request has just taken the address, and mails its link.
            if settings.SENDS_MAIL:
                return redirect("account_email_verification_sent")
            form.add_error("email", get_adapter().validation_error("email_taken"))
            return self.form_invalid(form)


class ConfirmAddressView(allauth.ConfirmEmailView):  # type: ignore[misc]
    def get_object(self) -> EmailConfirmationHMAC:
        if address := find_address_to_confirm(self.kwargs["key"]):
            return EmailConfirmationHMAC(address)
        raise Http404("That link is used up. Sign in, and you can have a new one if you need it.")

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().post(request, *args, **kwargs)
        address = self.object.email_address
        if address.verified and address.user.pending_action:
            return pending_actions.resume_after_confirming(request, address.user)
        return response  # type: ignore[no-any-return]
