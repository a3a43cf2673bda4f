"""Load a reader's watches and mutes, and give each its scope, title and link."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from django.urls import reverse

from accounts.models import Kind, Mute, Rule, Tag, User, Watch
from papers.catalogue.taxonomy import Taxonomy
from papers.lib.sql import read_own


@dataclass(frozen=True)
class Watchlist:
    watches: list[Watch]
    mutes: list[Mute]

    @cached_property
    def rules(self) -> list[Rule]:
        return [*self.watches, *self.mutes]

    @cached_property
    def subject_codes(self) -> list[str]:
        return [watch.value for watch in self.watches if watch.kind == Kind.CATEGORY]

    @cached_property
    def fingerprint(self) -> str:
        """Return a hash that changes with any watch or mute."""
        watches = sorted((w.pk, w.scope + w.coauthor, w.initials) for w in self.watches)
        mutes = sorted(mute.pk for mute in self.mutes)
        return hashlib.sha256(repr((watches, mutes)).encode()).hexdigest()[:16]

    def own_categories(self, taxonomy: Taxonomy) -> frozenset[str]:
        return categories_in(self.subject_codes, taxonomy)

    def scope_of(self, watch: Watch, taxonomy: Taxonomy) -> frozenset[str]:
        """Return the categories that a watch is limited to. Empty means all of arXiv."""
        if watch.scope == Watch.ALL:
            return frozenset()
        if watch.scope == Watch.MINE:
            return self.own_categories(taxonomy)
        return categories_in(watch.scope.split("+"), taxonomy)


def load_watchlist(user: User) -> Watchlist:
    return Watchlist(read_own(Watch, user.pk), read_own(Mute, user.pk))


def load_watchlists(user_ids: Collection[int]) -> dict[int, Watchlist]:
    """Load many readers' watchlists in two queries."""
    watchlists: dict[int, Watchlist] = defaultdict(lambda: Watchlist([], []))
    for watch in Watch.objects.filter(user__in=user_ids):
        watchlists[watch.user_id].watches.append(watch)
    for mute in Mute.objects.filter(user__in=user_ids):
        watchlists[mute.user_id].mutes.append(mute)
    return {user_id: watchlists[user_id] for user_id in user_ids}


def list_watched_taggings(user: User, watchlist: Watchlist) -> list[int]:
    """List the ids of the `Tag` rows that decide what the watches on related work bring."""
    names = [watch.value for watch in watchlist.watches if watch.kind == Kind.RELATED]
    tags = Tag.objects.filter(saved__user=user, name__in=names) if names else ()
    return sorted(tag.pk for tag in tags)


def categories_in(codes: Iterable[str], taxonomy: Taxonomy) -> frozenset[str]:
    subjects = filter(None, map(taxonomy.find, codes))
    return frozenset().union(*(subject.categories for subject in subjects))


def title_of(rule: Rule, taxonomy: Taxonomy) -> str:
    """Return a heading such as Distributed Computing, “agent” or Search: dark matter."""
    if rule.kind == Kind.CATEGORY:
        subject = taxonomy.find(rule.value)
        return subject.name if subject else rule.name
    if rule.kind == Kind.SEARCH:
        return f"Search: {rule.name}"
    if rule.kind == Kind.RELATED:
        return f"Related to “{rule.name}”"
    return f"“{rule.name}”" if rule.kind == Kind.WORD else rule.name


def url_of(rule: Rule) -> str:
    if rule.kind == Kind.CATEGORY:
        return reverse("listing", args=[rule.value])
    if rule.kind == Kind.WORD:
        return reverse("word", args=[rule.value])
    if rule.kind == Kind.SEARCH:
        return reverse("search", query={"q": rule.value})
    if rule.kind == Kind.RELATED:
        return reverse("related", query={"tag": rule.value})
    # Not the author's own page: a watched name may have none yet, or stand for several.
    return reverse("watch-author", query={"name": rule.name})
