"""Work out the state of a Watch button, and of the Mute beside it."""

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
    is_narrowed: bool  # The watch is kept to some categories, or to a co-author.
    # On a narrowed page, the button offers to watch just what the page shows.
    scope: str = ""
    coauthor: str = ""

    @property
    def is_for_part(self) -> bool:
        return bool(self.scope or self.coauthor)

    @property
    def is_pressed(self) -> bool:
        if self.watch is None or not self.is_for_part:
            return self.watch is not None
        return (self.watch.scope, self.watch.coauthor) == (self.scope or Watch.ALL, self.coauthor)

    @property
    def id(self) -> str:
        """Return a stable HTML id, by which htmx restores the focus."""
        return slugify(f"{self.target.kind} {self.target.value}", allow_unicode=True)

    @property
    def label(self) -> str:
        if self.is_for_part:
            return "just these"
        if self.target.kind == Kind.RELATED:
            return f"work related to “{self.target.name}”"
        if self.target.kind == Kind.SEARCH:
            return "this search"
        return f"“{self.target.name}”" if self.target.kind == Kind.WORD else self.target.name


def describe_button(
    target: Target, watchlist: Watchlist, scope: str = "", coauthor: str = ""
) -> Button:
    key = (target.kind, target.value)
    watch = next((watch for watch in watchlist.watches if (watch.kind, watch.value) == key), None)
    is_muted = any((mute.kind, mute.value) == key for mute in watchlist.mutes)
    is_narrowed = watch is not None and _is_narrowed(watch, watchlist)
    return Button(target, watch, is_muted, is_narrowed, scope, coauthor)


def _is_narrowed(watch: Watch, watchlist: Watchlist) -> bool:
    if watch.scope == Watch.MINE:
        return bool(watch.coauthor or watchlist.subject_codes)
    return bool(watch.coauthor) or watch.scope != Watch.ALL
