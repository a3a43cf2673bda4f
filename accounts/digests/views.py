"""A reader's digest settings, the preview, and unsubscribing."""

from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django.contrib import messages
from django.forms import model_to_dict
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from accounts.digests import subscriptions
from accounts.digests.forms import DigestForm
from accounts.digests.previews import preview_digest
from accounts.identity.links import find_unsubscriber
from accounts.lib.views import private
from accounts.models import Frequency, User
from papers.views.listings import next_listing_at


@private
def digest_settings(request: HttpRequest, user: User) -> HttpResponse:
    subscription = subscriptions.find_subscription(user)
    initial = model_to_dict(subscription, subscriptions.SETTINGS)
    form = DigestForm(request.POST or None, initial=initial)
    if form.is_valid():
        subscriptions.change_subscription(user, **form.cleaned_data)
        messages.success(request, "Your settings are saved.")
        return redirect("digest-settings")
    context = {
        "form": form,
        "outlook": subscriptions.read_outlook(user, subscription),
        "next_listing_at": next_listing_at(),
        "has_watches": user.watches.exists(),
    }
    return render(request, "accounts/settings/digest.html", context)


@require_safe
@csp_update({"style-src": [UNSAFE_INLINE]})  # Mail programs heed no other kind.
@private
def preview(request: HttpRequest, user: User) -> HttpResponse:
    mail = preview_digest(user)
    if mail is None:
        messages.info(request, "No recent paper matches your watchlist, so there is no preview.")
        return redirect("digest-settings")
    if request.GET.get("part") == "text":
        return HttpResponse(mail.body, content_type="text/plain; charset=utf-8")
    return HttpResponse(mail.html)


@csrf_exempt  # Mail providers post here on the reader's behalf (RFC 8058). The link is the proof.
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST acts, since mail scanners open every link."""
    user = find_unsubscriber(token)
    if user is None:
        raise Http404(
            "That link is incomplete, or its account has another address now or has been deleted. "
            "You can turn digests off in your settings."
        )
    if request.method == "POST":
        subscriptions.change_subscription(user, frequency=Frequency.OFF)
    is_off = subscriptions.find_subscription(user).frequency == Frequency.OFF
    return render(request, "accounts/digest/unsubscribe.html", {"is_off": is_off})
