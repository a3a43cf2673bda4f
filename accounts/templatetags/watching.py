"""Provide the template tag for the Watch button."""

from typing import Any

from django import template
from django.template import Context

from accounts.models import Kind
from accounts.watching.buttons import describe_button
from accounts.watching.targets import Target, WatchError, find_target
from accounts.watching.watchlists import Watchlist, load_watchlist

register = template.Library()


@register.inclusion_tag("accounts/watching/_button.html", takes_context=True)
def watch_button(
    context: Context, kind: str, value: str, name: str = "", scope: str = "", coauthor: str = ""
) -> dict[str, object]:
    """Show the button for a code or slug and its name, or for the text of a search.

    With a `scope` or a `coauthor`, it watches only that part of an author's papers.
    """
    request = context["request"]
    try:
        target = find_target(kind, value) if kind == Kind.SEARCH else Target(kind, value, name)
    except WatchError:
        return {}
    return {
        "button": describe_button(target, _watchlist_of(request), scope, coauthor),
        "user": request.user,
        "next": request.htmx.current_url_abs_path or request.get_full_path(),
    }


@register.simple_tag(takes_context=True)
def my_fields(context: Context) -> str:
    """Give the codes of the categories that the reader watches, as in "cs.DC+math"."""
    return "+".join(_watchlist_of(context["request"]).subject_codes)


def _watchlist_of(request: Any) -> Watchlist:
    if not hasattr(request, "watchlist"):  # A page of many buttons asks once.
        user = request.user
        request.watchlist = load_watchlist(user) if user.is_authenticated else Watchlist([], [])
    watchlist: Watchlist = request.watchlist
    return watchlist
