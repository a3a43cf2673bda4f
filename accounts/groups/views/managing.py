"""Show and change a group's members, watches, settings and chat. Each page takes its own forms."""

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from accounts.groups import membership
from accounts.groups.access import editing, find_member
from accounts.groups.chat.webhooks import request_test, set_webhook
from accounts.groups.forms import SettingsForm
from accounts.groups.views.reading import render_page
from accounts.groups.watches import KINDS, add_watch, choose_best
from accounts.lib.views import private
from accounts.models import Membership, User, Webhook
from accounts.watching.watchlists import title_of, url_of
from papers.catalogue.taxonomy import current_taxonomy
from papers.models import Listing, Paper
from papers.similarity.neighbours import load_in_order

page_with_forms = require_http_methods(["GET", "HEAD", "POST"])


@page_with_forms
@private
def members(request: HttpRequest, user: User, group_id: int) -> HttpResponse:
    if request.method == "POST":
        is_leaving = "leave" in request.POST
        try:
            with editing(user, group_id, owner=not is_leaving) as member:
                messages.success(request, _change_members(member, request.POST.dict()))
            return redirect("groups" if is_leaving else request.path)
        except ValidationError as error:
            messages.error(request, error.message)
    member = find_member(user, group_id)
    everyone = member.group.members.select_related("user")
    return render_page(
        request, member, "members", members=everyone.order_by("-is_owner", Lower("user__handle"))
    )


def _change_members(member: Membership, data: dict[str, str]) -> str:
    """Do what was pressed, and return a sentence that confirms it."""
    match data:
        case {"leave": _}:
            membership.leave_group(member)
            return f"You have left {member.group}."
        case {"remove": handle}:
            membership.remove_member(member, handle)
            return "The member is removed. The invitation has a new link, so they cannot rejoin."
        case {"hand_over": handle}:
            membership.hand_over(member, handle)
            return f"{handle} now owns the group."
        case {"revoke": _}:
            membership.revoke_invite(member.group)
            return "The old link no longer works. Here is a new one."
    raise BadRequest("That form names nothing to do.")


@page_with_forms
@private
def watches(request: HttpRequest, user: User, group_id: int) -> HttpResponse:
    """Show the group's watches, which any member may change, and their best papers."""
    if request.method == "POST":
        try:
            with editing(user, group_id) as member:
                if (unwanted := request.POST.get("remove", "")).isdecimal():
                    member.group.watches.filter(pk=int(unwanted[:20])).delete()
                else:
                    kind, text = request.POST.get("kind", ""), request.POST.get("value", "")
                    add_watch(member.group, kind, text)
            return redirect(request.path)
        except ValidationError as error:
            messages.error(request, error.message)
    member, taxonomy = find_member(user, group_id), current_taxonomy()
    day = Listing.objects.last_counted_day()
    rows = [(w, title_of(w, taxonomy), url_of(w)) for w in member.group.watches.order_by("pk")]
    best = choose_best(member.group, day) if day else {}
    papers = load_in_order(list(best), Paper.objects.for_cards())
    return render_page(
        request, member, "watches", rows=rows, kinds=KINDS, day=day, papers=papers, notes=best
    )


@page_with_forms
@private
def settings(request: HttpRequest, user: User, group_id: int) -> HttpResponse:
    form = None
    if request.method == "POST":
        with editing(user, group_id, owner=True) as owner:
            if "delete" in request.POST:
                owner.group.delete()
                messages.success(request, f"{owner.group} is deleted.")
                return redirect("groups")
            form = SettingsForm(request.POST, instance=owner.group)
            if form.is_valid():
                form.save()
                messages.success(request, "Saved.")
                return redirect(request.path)
    owner = find_member(user, group_id, owner=True)
    return render_page(request, owner, "settings", form=form or SettingsForm(instance=owner.group))


@sensitive_post_parameters("address")
@page_with_forms
@private
def chat(request: HttpRequest, user: User, group_id: int) -> HttpResponse:
    webhooks = Webhook.objects.filter(group__pk=group_id)
    if request.method != "POST":
        owner = find_member(user, group_id, owner=True)
        return render_page(request, owner, "chat", webhook=webhooks.first())
    try:
        with editing(user, group_id, owner=True) as owner:
            if "test" in request.POST:
                request_test(owner.group)
            elif "remove" in request.POST:
                webhooks.delete()
            else:
                set_webhook(owner.group, request.POST.get("address", ""))
    except ValidationError as error:
        messages.error(request, error.message)
    return redirect(request.path)
