"""Handle a press of a Watch or Mute button."""

from collections.abc import Callable, Mapping
from functools import partial

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.identity.pending_actions import go_back, survives_sign_in
from accounts.models import Kind, User, Watch
from accounts.watching.buttons import describe_button
from accounts.watching.changes import (
    add_mute,
    add_watch,
    remove_mute,
    remove_watch,
    spell_as_in_library,
)
from accounts.watching.targets import Target, UnknownWordError, WatchError, find_target
from accounts.watching.watchlists import load_watchlist

# Each with what to tell a reader whose page does not change in place.
ACTIONS: dict[str, tuple[Callable[[User, Target], object], str]] = {
    "watch": (add_watch, "You are watching {}."),
    "watch-exactly": (partial(add_watch, initials=False), "You are watching {}, as spelt."),
    "watch-initials": (partial(add_watch, initials=True), "You are watching {}, with initials."),
    "widen": (
        partial(add_watch, scope=Watch.ALL, coauthor=""),
        "You are watching {} in all of arXiv.",
    ),
    "unwatch": (remove_watch, "You have stopped watching {}."),
    "mute": (add_mute, "You have muted {}."),
    "unmute": (remove_mute, "You have unmuted {}."),
}


@survives_sign_in("accounts.views.watch_button.press")
def press(request: HttpRequest, user: User, data: Mapping[str, str]) -> HttpResponse:
    action = data.get("do", "watch")
    if action not in ACTIONS:
        raise BadRequest(f"do: choose one of {', '.join(ACTIONS)}.")
    act, outcome = ACTIONS[action]
    in_place = "HX-Request" in request.headers
    scope, coauthor = data.get("scope", ""), data.get("coauthor", "")
    if action == "watch" and (scope or coauthor):
        act = partial(add_watch, scope=scope or Watch.ALL, coauthor=coauthor)
        outcome = "You are watching just these papers by {}."
    try:
        target = _read_target(data.get("kind", ""), data.get("value", ""))
        target = spell_as_in_library(user, target)
        if action == "watch" and target.kind != data["kind"]:  # A word, turned into a search.
            act = partial(add_watch, scope=Watch.MINE)
        act(user, target)
    except WatchError as error:
        if in_place:
            raise BadRequest(str(error)) from error
        messages.error(request, str(error))
        return go_back(request, data)

    watchlist = load_watchlist(user)
    if in_place:
        button = describe_button(target, watchlist, scope, coauthor)
        context = {"button": button, "next": data.get("next", "")}
        return render(request, "accounts/watching/_button.html", context)
    cross_lists = target.kind == Kind.CATEGORY and action in ("mute", "unmute")
    label = describe_button(target, watchlist).label
    what = f"the cross-lists of {label}" if cross_lists else label
    if target.kind == Kind.SEARCH:
        what = f"the search for {target.name}"
    messages.success(request, outcome.format(what))
    return go_back(request, data)


def _read_target(kind: str, text: str) -> Target:
    try:
        return find_target(kind, text)
    except UnknownWordError:
        phrase = " ".join(text.replace('"', " ").split())
        return find_target(Kind.SEARCH, f'"{phrase}"' if " " in phrase else phrase)
