"""Carry out what members press on a paper. Each press survives the end of a session.

A button names the state that it asks for, so a second press or a stale page undoes nothing.
"""

from collections.abc import Callable, Mapping

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.groups import agenda
from accounts.groups.access import editing, find_suggestion
from accounts.groups.views.reading import render_paper
from accounts.identity.pending_actions import go_back, survives_sign_in
from accounts.library.finding import find_paper
from accounts.models import Membership, Suggestion, User
from accounts.models.groups import MAX_REASON_LENGTH
from papers.arxiv.ids import find_ids
from papers.views.queries import read_query

Data = Mapping[str, str]
Press = Callable[[HttpRequest, Membership, Data], HttpResponse | None]


class GroupChoice(forms.Form):
    group_id = forms.IntegerField()


class CommentChoice(forms.Form):
    comment = forms.IntegerField()


def button(press: Press) -> Callable[..., HttpResponseBase]:
    """Make a POST view of `press(request, member, data)`. With no response, it goes back."""

    def action(request: HttpRequest, user: User, data: Data) -> HttpResponse:
        try:
            with editing(user, read_query(GroupChoice(data))["group_id"]) as member:
                return press(request, member, data) or go_back(request, data)
        except ValidationError as error:
            messages.error(request, error.message)
            return go_back(request, data)

    return survives_sign_in(f"groups.{press.__name__}")(action)


@button
def suggest(request: HttpRequest, member: Membership, data: Data) -> HttpResponse | None:
    typed, reason = data.get("paper", ""), data.get("reason", "")
    ids, draft = find_ids(typed), {"reason": reason[:MAX_REASON_LENGTH]}
    if len(ids) != 1:
        messages.error(request, "Give one paper’s arXiv id or link, such as 1706.03762.")
        draft["paper"] = typed[:MAX_REASON_LENGTH]
        return redirect(reverse("group", args=[member.group_id], query=draft))
    paper = find_paper(ids[0])
    if paper is None:  # Its page fetches it.
        messages.info(request, "This site does not hold that paper yet. Suggest it once it does.")
        return redirect(reverse("paper", args=ids, query=draft))
    if agenda.suggest(member, paper, reason):
        messages.success(request, f"Suggested to {member.group}.")
    elif member.group.suggestions.archive().filter(paper=paper).exists():
        messages.info(request, f"{member.group} has already discussed that paper.")
    else:
        messages.info(request, f"That paper is on the agenda of {member.group}.")
    return None


@button
def remove(request: HttpRequest, member: Membership, data: Data) -> None:
    agenda.remove_paper(member, find_paper(data.get("paper", "")))
    messages.success(request, "The paper is removed.")


@button
def vote(request: HttpRequest, member: Membership, data: Data) -> HttpResponse | None:
    wanted = "undo" not in data
    agenda.set_vote(member, _find(member, data), wanted=wanted)
    if "HX-Request" not in request.headers:
        return None
    context = {"suggestion": _find(member, data), "has_voted": wanted}
    return render(request, "accounts/groups/_vote_button.html", context)


@button
def present(request: HttpRequest, member: Membership, data: Data) -> None:
    agenda.set_presenting(member, _find(member, data), wanted="undo" not in data)


@button
def discuss(request: HttpRequest, member: Membership, data: Data) -> None:
    agenda.set_discussed(member, _find(member, data), wanted="undo" not in data)


@button
def comment(request: HttpRequest, member: Membership, data: Data) -> HttpResponse:
    suggestion, text = _find(member, data), data.get("text", "")
    try:
        added = agenda.add_comment(member, suggestion, text)
    except ValidationError as error:
        messages.error(request, error.message)
        return render_paper(request, member, suggestion, draft=text)
    return redirect(f"{suggestion.get_absolute_url()}#comment-{added.pk}")


@button
def delete_comment(request: HttpRequest, member: Membership, data: Data) -> None:
    agenda.delete_comment(member, _find(member, data), read_query(CommentChoice(data))["comment"])


def _find(member: Membership, data: Data) -> Suggestion:
    return find_suggestion(member, data.get("paper", ""))
