"""Add, adjust and remove watches and mutes. Each is safe to repeat."""

from typing import TypeVar

from django.db import transaction
from django.db.models import QuerySet

from accounts.lib.tags import spell_tag
from accounts.models import Kind, Mute, User, Watch
from accounts.watching.month import current_month
from accounts.watching.targets import Target, WatchError, find_target, parse_scope
from papers.lib.locks import lock

MAX_RULES = 500  # Watches, and as many mutes.
MAX_SEARCHES = 25  # Of each. A search costs a query in every ranking; the other kinds do not.

R = TypeVar("R", Watch, Mute)


class LimitError(WatchError):
    """The reader has reached the limit on watches or mutes."""


@transaction.atomic
def add_watch(
    user: User,
    target: Target,
    *,
    scope: str | None = None,
    initials: bool | None = None,
    coauthor: str | None = None,
) -> tuple[Watch, bool]:
    """Watch something, and tell whether that is new. An option left out stays as it is."""
    target = spell_as_in_library(user, target)
    if target.kind == Kind.RELATED and not user.saved_papers.tagged(target.value).exists():
        raise WatchError(f"No paper in your library has the tag “{target.name}”.")
    default_scope = Watch.MINE if target.kind == Kind.WORD else Watch.ALL
    month = current_month()
    watch, is_new = _add(
        Watch.objects.all(),
        user,
        target,
        scope=default_scope,
        initials=target.has_initials,
        first_day=month.last if month else None,
    )
    adjust_watch(watch, scope=scope, initials=initials, coauthor=coauthor)
    if target.kind != Kind.CATEGORY:
        remove_mute(user, target)
    return watch, is_new


@transaction.atomic
def add_mute(user: User, target: Target) -> tuple[Mute, bool]:
    """Mute something, in place of any watch on it. A category loses only its cross-lists."""
    if target.kind == Kind.RELATED:
        raise WatchError("A tag’s related work can be watched, but not muted.")
    mute, is_new = _add(Mute.objects.all(), user, target)
    if target.kind != Kind.CATEGORY:
        remove_watch(user, target)
    return mute, is_new


def adjust_watch(
    watch: Watch,
    *,
    scope: str | None = None,
    initials: bool | None = None,
    coauthor: str | None = None,
) -> None:
    """Change a watch's options. One that is left out stays, and a blank `coauthor` is removed."""
    if scope is None and initials is None and coauthor is None:
        return
    scope = watch.scope if scope is None else parse_scope(scope)
    if watch.kind == Kind.CATEGORY and scope != Watch.ALL:
        raise WatchError("A category cannot be narrowed to other categories.")
    if initials and watch.kind != Kind.AUTHOR:
        raise WatchError("Only an author has initials.")
    if coauthor and watch.kind != Kind.AUTHOR:
        raise WatchError("Only an author has co-authors.")
    if coauthor is not None:
        watch.coauthor = coauthor and find_target(Kind.AUTHOR, coauthor).name
    watch.scope = scope
    watch.initials = watch.initials if initials is None else initials
    # Not save(), which fails if the reader has just removed the watch in another tab.
    Watch.objects.filter(pk=watch.pk).update(
        scope=watch.scope, initials=watch.initials, coauthor=watch.coauthor
    )


def remove_watch(user: User, target: Target) -> None:
    user.watches.filter(kind=target.kind, value=spell_as_in_library(user, target).value).delete()


def remove_mute(user: User, target: Target) -> None:
    user.mutes.filter(kind=target.kind, value=target.value).delete()


def spell_as_in_library(user: User, target: Target) -> Target:
    """Give a tag the letter case that it has in the reader's library."""
    if target.kind != Kind.RELATED:
        return target
    tag = spell_tag(user, target.value)
    return Target(Kind.RELATED, tag, tag)


def _add(rules: QuerySet[R], user: User, target: Target, **defaults: object) -> tuple[R, bool]:
    """Add a watch or a mute. Call it in a transaction, which `LimitError` rolls back."""
    lock(user)
    rule, is_new = rules.get_or_create(
        user=user, kind=target.kind, value=target.value, defaults={"name": target.name, **defaults}
    )
    if is_new:
        kinds = list(rules.filter(user=user).values_list("kind", flat=True))
        what = rules.model._meta.verbose_name_plural
        if len(kinds) > MAX_RULES:
            raise LimitError(f"You have {MAX_RULES} {what}, which is the limit. Remove one first.")
        if kinds.count(Kind.SEARCH) + kinds.count(Kind.RELATED) > MAX_SEARCHES:
            raise LimitError(
                f"{MAX_SEARCHES} of your {what} are searches, which is the limit. Remove one first."
            )
    return rule, is_new
