"""Which papers a reader has yet to be sent."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from accounts.models import Digest, Subscription, User
from accounts.recommending.ordering import order_by_taste
from accounts.watching.grouping import Group, group_papers
from accounts.watching.paper_index import PaperIndex
from accounts.watching.watchlists import Watchlist, load_watchlists
from papers.similarity.pool import Pool, current_pool

# A paper can come to match after it has arrived, by a late cross-list. So each digest looks
# back over this much of what was covered before, and leaves out the papers that were sent.
LOOK_BACK = timedelta(days=7)
# A paper is stamped before it is committed, though never by this much.
COMMIT_LAG = timedelta(minutes=10)
# Readers share the shortest of these spans that they fit. One further behind gets their own.
SPANS = (timedelta(days=11), timedelta(days=16), timedelta(days=32))


@dataclass(frozen=True)
class Reader:
    user: User
    subscription: Subscription
    watchlist: Watchlist

    @property
    def fingerprint(self) -> str:
        watches = sorted((w.pk, w.scope + w.coauthor, w.initials) for w in self.watchlist.watches)
        mutes = sorted(mute.pk for mute in self.watchlist.mutes)
        return hashlib.sha256(repr((watches, mutes)).encode()).hexdigest()[:16]

    @property
    def starts_at(self) -> datetime | None:
        """A changed watchlist applies from here on: lifting a mute must not bring a week back."""
        starts_at, covered = self.subscription.starts_at, self.subscription.covered_until
        if covered and self.fingerprint != self.subscription.fingerprint:
            return max(filter(None, [starts_at, covered - COMMIT_LAG]))
        return starts_at

    @property
    def looks_after(self) -> datetime:
        covered = self.subscription.covered_until
        watches = self.watchlist.watches
        first_watch = min((watch.created_at for watch in watches), default=self.user.date_joined)
        return max(filter(None, [first_watch, self.starts_at, covered and covered - LOOK_BACK]))


def load_readers(subscriptions: Sequence[Subscription]) -> list[Reader]:
    watchlists = load_watchlists([subscription.pk for subscription in subscriptions])
    return [Reader(each.user, each, watchlists[each.pk]) for each in subscriptions]


def load_sent(readers: Sequence[Reader]) -> dict[int, set[int]]:
    """The papers that each has lately been sent. Read this after their subscriptions.

    A digest that another sender claims in between then makes our own claim fail.
    """
    sent: dict[int, set[int]] = defaultdict(set)
    if readers:
        digests = Digest.objects.gone().filter(
            user__in=[reader.user for reader in readers],
            created_at__gt=min(reader.looks_after for reader in readers) - COMMIT_LAG,
        )
        for user_id, paper_ids in digests.values_list("user", "paper_ids"):
            sent[user_id].update(paper_ids)
    return sent


class UnsentPapers:
    """The papers that had arrived by some moment, loaded once for any number of readers."""

    def __init__(self, until: datetime, *, shared: bool = True) -> None:
        self.until = until
        self._spans = SPANS if shared else ()
        self._indexes: dict[timedelta, PaperIndex] = {}

    def find_unsent(self, reader: Reader, sent: set[int]) -> list[Group]:
        after = reader.looks_after
        index = self._index_for(reader, after)
        groups = group_papers(
            index, reader.watchlist, arrived_after=after, since_watched=True, skip=sent
        )
        # What comes first keeps its abstract longest, and what comes last is the first to be cut.
        return order_by_taste(reader.user, groups, self._pool) if groups else []

    @cached_property
    def _pool(self) -> Pool:
        return current_pool()

    def _index_for(self, reader: Reader, after: datetime) -> PaperIndex:
        span = next((span for span in self._spans if self.until - span <= after), None)
        if span is None:
            return PaperIndex.of_arrivals(after, self.until, only=reader.watchlist)
        if span not in self._indexes:
            self._indexes[span] = PaperIndex.of_arrivals(self.until - span, self.until)
        return self._indexes[span]
