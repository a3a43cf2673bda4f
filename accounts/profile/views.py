"""Show the pages for a reader's profile, API tokens, data export and account deletion."""

import json
import secrets
from datetime import timedelta
from typing import cast

from allauth.core import ratelimit
from django.contrib import messages
from django.contrib.auth import logout
from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST, require_safe

from accounts.identity.forms.credentials import DeleteAccountForm
from accounts.identity.tokens import MAX_TOKENS, derive_token, hash_token, issue_token
from accounts.identity.users import PROFILE_FIELDS, delete_account, update_profile
from accounts.lib.views import download, private
from accounts.models import ApiToken, User
from accounts.profile.export import export_account
from accounts.profile.forms import ProfileForm, TokenForm

SHOW_TOKEN_FOR = timedelta(minutes=1)


@private
def profile(request: HttpRequest, user: User) -> HttpResponse:
    form = ProfileForm(request.POST or None, initial=model_to_dict(user, PROFILE_FIELDS))
    if form.is_valid():
        try:
            update_profile(user, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            messages.success(request, "Your settings are saved.")
            return redirect("settings")
    return render(request, "accounts/settings/profile.html", {"form": form})


@never_cache
@private
def tokens(request: HttpRequest, user: User) -> HttpResponse:
    form, text = TokenForm(request.POST or None), ""
    if form.is_valid():
        try:
            # Shown in this reply, since to outlive a redirect it would have to be stored.
            form, text = TokenForm(), _issue_once(request, user, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
    context = {
        "form": form,
        "new_token": text,
        "tokens": user.api_tokens.order_by("-pk"),
        "max_tokens": MAX_TOKENS,
    }
    return render(request, "accounts/settings/tokens.html", context)


def _issue_once(request: HttpRequest, user: User, name: str, read_only: bool) -> str:
    """Make one token for one filled-in form, though a double click or a reload sends it again."""
    # Django masks the CSRF token anew for each page.
    page = request.POST.get("csrfmiddlewaretoken") or secrets.token_urlsafe(32)
    text = derive_token(f"{request.session.session_key} {page} {read_only} {name}")
    digest, issued = hash_token(text), request.session.get("issued_tokens", [])
    recent = user.api_tokens.filter(created_at__gt=timezone.now() - SHOW_TOKEN_FOR)
    if digest not in issued:
        issue_token(user, name, text, read_only=read_only)
        request.session["issued_tokens"] = [*issued, digest]
    elif not recent.filter(digest=digest).exists():
        messages.info(request, f"The token “{name}” was made before, and cannot be shown again.")
        return ""
    return text


@require_POST
@private
def revoke_token(request: HttpRequest, user: User, pk: int) -> HttpResponse:
    if token := ApiToken.objects.filter(pk=pk).first():  # A second press finds it gone.
        if token.user_id != user.pk:
            raise Http404("You have no such token.")
        token.delete()
        messages.success(request, f"The token “{token}” is revoked.")
    return redirect("tokens")


@require_safe
@private
def export(request: HttpRequest, user: User) -> HttpResponseBase:
    text = json.dumps(export_account(user), cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)
    return download([text], f"peerrevenue-{user.handle}.json", "application/json")


@sensitive_post_parameters("password")
@private
def data(request: HttpRequest, user: User) -> HttpResponse:
    """Offer the export, and delete the account."""
    form = DeleteAccountForm(request.POST or None, user=user)
    if form.is_bound and (refusal := ratelimit.consume_or_429(request, action="reauthenticate")):
        return cast(HttpResponse, refusal)
    if form.is_valid():
        delete_account(user)
        logout(request)
        messages.success(request, "Your account is deleted. Thank you for reading.")
        return redirect("front")
    return render(request, "accounts/settings/data.html", {"form": form})
