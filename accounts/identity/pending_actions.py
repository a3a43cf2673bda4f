"""Keep the button that a visitor pressed, and carry it out once they have signed in.

A visitor's pages carry no CSRF token, so that they can be cached and shared. Their press changes
nothing but their session, where it waits for them to sign in or sign up. After a sign-up it
also waits with the account, since the address may be confirmed on another device.
"""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial, wraps

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from accounts.models import User

SESSION_KEY = "detour"
MAX_CHARACTERS = 25_000  # Room for the longest note.
MAX_WAIT_SECONDS = 30 * 60  # An older press is forgotten, and may be someone else's.

Action = Callable[[HttpRequest, User, Mapping[str, str]], HttpResponseBase]
_actions: dict[str, Action] = {}


def survives_sign_in(name: str) -> Callable[[Action], Callable[..., HttpResponseBase]]:
    """Make a POST view of `action(request, user, data)`. `name` is stored, so never change it."""
    return partial(_make_view, name)


def _make_view(name: str, action: Action) -> Callable[..., HttpResponseBase]:
    _actions[name] = action

    @csrf_exempt
    @require_POST
    @wraps(action)
    def view(request: HttpRequest, **url_arguments: str) -> HttpResponseBase:
        data = request.POST.dict() | url_arguments
        if (user := request.user).is_authenticated:
            return csrf_protect(lambda request: action(request, user, data))(request)
        if not _comes_from_our_page(request):
            raise PermissionDenied("That button works only on this site’s own pages.")
        if len(str(data)) > MAX_CHARACTERS:
            raise BadRequest("That is too much to keep while you sign in. Sign in first.")
        request.session[SESSION_KEY] = {"action": name, "data": data, "at": time.time()}
        sign_in = reverse("account_login", query={"next": reverse("resume")})
        if "HX-Request" in request.headers:
            return HttpResponseClientRedirect(sign_in)
        return redirect(sign_in)

    return view


def keep_if_wanted(request: HttpRequest, next_url: str | None, is_sign_up: bool) -> bool:
    """Forget the waiting press unless it led to this sign-in or sign-up. Tell if it is kept."""
    # The header's Sign up link carries no `next` from the sign-in page.
    follows_press = next_url == reverse("resume") or (is_sign_up and not next_url)
    if follows_press and _is_recent(request.session.get(SESSION_KEY, {})):
        return True
    request.session.pop(SESSION_KEY, None)
    return False


@login_required
def resume(request: HttpRequest) -> HttpResponseBase:
    waiting = request.session.pop(SESSION_KEY, {})
    action = _actions.get(waiting.get("action"))
    if action and _is_recent(waiting) and request.user.is_authenticated:
        return action(request, request.user, waiting["data"])
    return redirect("front")


def resume_after_confirming(request: HttpRequest, user: User) -> HttpResponse:
    """Carry out what was pressed before signing up, in whichever browser confirms the address."""
    waiting = user.pending_action or {}
    User.objects.filter(pk=user.pk).update(pending_action=None)
    if request.user == user:
        request.session[SESSION_KEY] = waiting | {"at": time.time()}
        return redirect("resume")
    with suppress(BadRequest, Http404):  # The address is confirmed all the same.
        _actions[waiting["action"]](request, user, waiting["data"])
    back = go_back(request, waiting["data"])["Location"]
    return redirect(reverse("account_login", query={"next": back}))


def _is_recent(waiting: Mapping[str, float]) -> bool:
    return time.time() - waiting.get("at", 0) <= MAX_WAIT_SECONDS


def go_back(request: HttpRequest, data: Mapping[str, str]) -> HttpResponse:
    """Return to the page that a form names as `next`."""
    url = data.get("next", "")
    is_ours = url.startswith("/") and url_has_allowed_host_and_scheme(url, None)
    return redirect(url if is_ours else "front")


def _comes_from_our_page(request: HttpRequest) -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site == "same-origin"
    # Browsers send that header only to HTTPS and loopback addresses, but an origin everywhere.
    origin = request.headers.get("Origin")
    ours = (settings.SITE_URL, f"http://{request.get_host()}", f"https://{request.get_host()}")
    return origin is None or origin in ours
