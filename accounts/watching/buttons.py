"""The state of a Watch button, and of the Mute beside it."""

from dataclasses import dataclass

from django.utils.text import slugify

from accounts.models import Kind, Watch
from accounts.watching.targets import Target
from accounts.watching.watchlists import Watchlist


@dataclass(frozen=True)
class Button:
    target: Target
    watch: Watch | None
    is_muted: bool
    is_narrowed: bool  # The watch is kept to some categories.

    @property
    def id(self) -> str:
        """htmx gives the focus back to the element with the same id."""
        return slugify(f"{self.target.kind} {self.target.value}", allow_unicode=True)

    @property
    def label(self) -> str:
        if self.target.kind == Kind.SEARCH:
            return "this search"
        return f"“{self.target.name}”" if self.target.kind == Kind.WORD else self.target.name


def describe_button(target: Target, watchlist: Watchlist) -> Button:
    key = (target.kind, target.value)
    watch = next((watch for watch in watchlist.watches if (watch.kind, watch.value) == key), None)
    is_muted = any((mute.kind, mute.value) == key for mute in watchlist.mutes)
    scope = watch.scope if watch else Watch.ALL
    has_categories = bool(watchlist.subject_codes)
    is_narrowed = has_categories if scope == Watch.MINE else scope != Watch.ALL
    return Button(target, watch, is_muted, is_narrowed)
