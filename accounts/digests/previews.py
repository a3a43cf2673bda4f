"""Build a preview of a reader's digest, without sending or recording it."""

from dataclasses import replace

from django.db.models import Max
from django.utils import timezone

from accounts.digests.choosing import Reader, UnsentPapers, load_readers, load_sent
from accounts.digests.composing import compose_digest
from accounts.digests.contents import Contents, arrange
from accounts.digests.entries import Entries
from accounts.digests.moves import Market, load_accounts
from accounts.digests.subscriptions import find_subscription
from accounts.mail.message import Mail
from accounts.models import Frequency, User
from accounts.watching.grouping import Group, group_papers
from accounts.watching.paper_index import PaperIndex
from papers.arxiv.calendar import DAY
from papers.models import Paper
from papers.similarity.pool import RecentPools

SAMPLE_DAYS = 30


def preview_digest(user: User) -> Mail | None:
    """Build the next digest or else a sample. Return None if nothing has matched lately."""
    [reader] = load_readers([find_subscription(user)])
    contents, line = choose_preview(reader)
    if not contents:
        return None
    market = Market().report(reader, load_accounts([reader])[user.pk])
    return compose_digest(reader, contents, market, Entries(), preview=line)


def choose_preview(reader: Reader) -> tuple[Contents, str]:
    """Return what a preview holds, and the line that says what it is."""
    if reader.subscription.frequency != Frequency.OFF:
        news = UnsentPapers(timezone.now(), shared=False)
        if waiting := news.find_unsent(reader, load_sent([reader])[reader.user.pk]):
            return waiting, "A preview of your next digest, as it stands."
    sample = arrange(_find_sample(reader), reader.load_taste(), RecentPools())
    sample = replace(sample, suggestions=reader.load_suggestions())
    return sample, "Nothing is waiting to be sent, so this is a sample from recent papers."


def _find_sample(reader: Reader) -> list[Group]:
    last = Paper.objects.aggregate(day=Max("listed_on"))["day"]
    usual = 7 if reader.subscription.frequency == Frequency.WEEKLY else 1
    for days in (usual, SAMPLE_DAYS) if last else ():
        index = PaperIndex.of_days(last - DAY * (days - 1), last, only=reader.watchlist)
        if groups := group_papers(index, reader.watchlist):
            return groups
    return []
