"""List a reader's groups, start one, and accept an invitation."""

from collections.abc import Mapping

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts.groups import membership
from accounts.identity.pending_actions import survives_sign_in
from accounts.lib.views import private
from accounts.models import User

REVOKED = "That invitation is unknown, or has been revoked. Ask the group’s owner for a new link."
TITLES_SHOWN = 3


@require_http_methods(["GET", "HEAD", "POST"])
@private
def groups(request: HttpRequest, user: User) -> HttpResponse:
    name = request.POST.get("name", "")
    if request.method == "POST":
        try:
            return redirect(membership.create_group(user, name, reuse=True).group)
        except ValidationError as error:
            messages.error(request, error.message)
    agendas = [
        (group, group.suggestions.agenda().prefetch_related("paper")[:TITLES_SHOWN])
        for group in user.reading_groups
    ]
    return render(request, "accounts/groups/groups.html", {"agendas": agendas, "name": name})


@require_safe
@never_cache
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    """Name the group and offer to join it. It joins nobody, since mail scanners open links."""
    group = membership.find_invited(code)
    if group is None:
        raise Http404(REVOKED)
    if request.user.is_authenticated and group in request.user.reading_groups:
        return redirect(group)
    return render(request, "accounts/groups/invitation.html", {"name": group.name, "code": code})


@survives_sign_in("groups.join")
def join(request: HttpRequest, user: User, data: Mapping[str, str]) -> HttpResponse:
    try:
        member = membership.join_group(user, data.get("invite", ""))
    except ValidationError as error:
        messages.error(request, error.message)
        return redirect("groups")
    if member is None:
        raise Http404(REVOKED)
    messages.success(request, f"You are in {member.group}.")
    return redirect(member.group)
