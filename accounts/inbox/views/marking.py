"""Mark papers read from Today: one at a time, a section or the lot, and undo that."""

from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.identity.pending_actions import go_back
from accounts.inbox import read_state
from accounts.inbox.sections import ALL, find_section_below, group_entries
from accounts.inbox.snapshots import ReaderInbox
from accounts.inbox.views.today import MAX_ID
from accounts.lib.views import private
from accounts.library.views.library import find_paper_or_404
from accounts.models import User
from papers.views.queries import read_query


class DoneForm(forms.Form):
    at = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    section = forms.CharField(max_length=30)
    change = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)
    suggestion = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)


@require_POST
@private
def mark_one(request: HttpRequest, user: User) -> HttpResponse:
    """Record that a paper was unfolded or passed. `static/js/today.js` calls this."""
    read_state.mark_read(user, [find_paper_or_404(request.POST.get("paper", "")).pk])
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@require_POST
@private
def mark_done(request: HttpRequest, user: User) -> HttpResponse:
    """Mark what the page listed, and so never a paper that has arrived since it was loaded."""
    data, reader = read_query(DoneForm(request.POST)), ReaderInbox(user)
    snapshot = reader.find_snapshot(data["at"])
    if snapshot is None:
        messages.warning(
            request, "That page was out of date, so nothing was marked. Here it is anew."
        )
        return redirect("front")
    section = data["section"]
    entries = snapshot.entries if section == ALL else group_entries(snapshot).get(section, [])
    seen = read_state.Seen(
        change=(data["change"] or 0) if section in (ALL, "changes") else 0,
        suggestion=(data["suggestion"] or 0) if section in (ALL, "suggestions") else 0,
    )
    rest = reader.finish(snapshot, entries, seen)
    place: dict[str, object] = {"at": rest.pk, "day": rest.day} if rest else {}
    if below := rest and find_section_below(snapshot, section):
        place |= {"marked": section, "above": below}  # The reader carries on from there.
    query: dict[str, Any] = {name: value for name, value in place.items() if value}
    url = reverse("front", query=query | {"done": snapshot.pk})
    return redirect(f"{url}#marked" if below else url)


@require_POST
@private
def undo_done(request: HttpRequest, user: User) -> HttpResponse:
    read_state.undo_done(user)
    return go_back(request, request.POST.dict())
