"""Choose the papers that a reader has yet to be sent."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db.models import Exists, Max, OuterRef

from accounts.digests.contents import Contents, arrange
from accounts.groups.news import list_new_suggestions
from accounts.inbox.changes import list_changes_between
from accounts.models import (
    Digest,
    Dismissal,
    Membership,
    SavedPaper,
    Subscription,
    Suggestion,
    User,
)
from accounts.recommending.tastes import NO_TASTE, Taste, load_taste
from accounts.watching.grouping import find_muted, group_papers
from accounts.watching.paper_index import PaperIndex
from accounts.watching.watchlists import Watchlist, load_watchlists
from papers.models import Paper
from papers.similarity.pool import RecentPools

# A paper can come to match after it has arrived, by a late cross-list. So each digest looks
# back over this much of what was covered before, and leaves out the papers that were sent.
LOOK_BACK = timedelta(days=7)
# A paper is stamped before it is committed, though never by this much.
COMMIT_LAG = timedelta(minutes=10)
# Readers share the shortest of these spans that they fit. One further behind gets their own.
SPANS = (timedelta(days=11), timedelta(days=16), timedelta(days=32))
MOST_SUGGESTIONS = 10


@dataclass(frozen=True)
class Reader:
    user: User
    subscription: Subscription
    watchlist: Watchlist
    has_taste: bool  # They have saved or dismissed a paper.
    has_groups: bool = False

    def load_taste(self) -> Taste:
        return load_taste(self.user) if self.has_taste else NO_TASTE

    def load_suggestions(self) -> list[Suggestion]:
        """List what their groups have suggested since their last digest, newest first."""
        if not self.has_groups:
            return []
        last = Digest.objects.gone().filter(user=self.user).aggregate(at=Max("created_at"))["at"]
        return list(
            list_new_suggestions(self.user, last or self.user.date_joined)[:MOST_SUGGESTIONS]
        )

    @property
    def fingerprint(self) -> str:
        return self.watchlist.fingerprint

    @property
    def starts_at(self) -> datetime | None:
        """Return the earliest arrival to send. Lifting a mute must not bring a week back."""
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

    @property
    def news_after(self) -> datetime:
        """Return the moment up to which their digests have told them everything."""
        return max(filter(None, [self.looks_after, self.subscription.covered_until]))


def load_readers(subscriptions: Sequence[Subscription]) -> list[Reader]:
    ids = [subscription.pk for subscription in subscriptions]
    watchlists = load_watchlists(ids)
    saved, dismissed = (
        Exists(m.objects.filter(user=OuterRef("pk"))) for m in (SavedPaper, Dismissal)
    )
    tasteful = set(User.objects.filter(saved | dismissed, pk__in=ids).values_list("pk", flat=True))
    members = set(Membership.objects.filter(user__in=ids).values_list("user", flat=True))
    return [
        Reader(s.user, s, watchlists[s.pk], s.pk in tasteful, s.pk in members)
        for s in subscriptions
    ]


def load_sent(readers: Sequence[Reader]) -> dict[int, set[int]]:
    """Load the ids of the papers lately sent to each reader. Call it after `load_readers`.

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
        self._pools = RecentPools()
        self._indexes: dict[timedelta, PaperIndex] = {}

    def find_unsent(self, reader: Reader, sent: set[int]) -> Contents:
        after, watchlist = reader.looks_after, reader.watchlist
        index = self._index_for(reader, after)
        groups = group_papers(index, watchlist, arrived_after=after, since_watched=True, skip=sent)
        taste, outside = reader.load_taste() if groups else NO_TASTE, set()
        if taste.liked:
            news = Paper.objects.filter(
                arrived_at__gt=reader.news_after, arrived_at__lte=self.until
            )
            outside = set(news.values_list("pk", flat=True))
            outside -= sent | index.find_watched(watchlist) | find_muted(index, watchlist)
        changes = (
            list_changes_between(reader.user, reader.news_after, self.until)
            if reader.has_taste
            else []
        )
        contents = arrange(groups, taste, self._pools, outside)
        return replace(contents, changes=changes, suggestions=reader.load_suggestions())

    def _index_for(self, reader: Reader, after: datetime) -> PaperIndex:
        span = next((span for span in self._spans if self.until - span <= after), None)
        if span is None:
            return PaperIndex.of_arrivals(after, self.until, only=reader.watchlist)
        if span not in self._indexes:
            self._indexes[span] = PaperIndex.of_arrivals(self.until - span, self.until)
        return self._indexes[span]
