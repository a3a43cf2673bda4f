"""Send every digest that is due."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Case, QuerySet, When
from django.utils import timezone

from accounts.digests import records, schedule
from accounts.digests.choosing import Reader, UnsentPapers, load_readers, load_sent
from accounts.digests.composing import compose_digest
from accounts.digests.entries import Entries
from accounts.digests.moves import Account, Market, load_accounts
from accounts.mail.message import Mail
from accounts.mail.smtp import MaybeSentError, NotSentError, SmtpConnection
from accounts.models import Digest, Subscription, Trouble, User

logger = logging.getLogger(__name__)

BATCH = 50
# So many refusals to relay, one after another, count as a server that is down.
RELAY_REFUSALS = 10


@dataclass
class Report:
    due: int = 0  # Readers, of whom some will have nothing new.
    seen: int = 0
    outcomes: Counter[Digest.Status] = field(default_factory=Counter)
    delay: str = ""  # Why those who are due must wait.
    server_error: str = ""  # Why the sweep was cut short.
    stopped: bool = False

    @property
    def sent(self) -> int:
        return self.outcomes[Digest.Status.SENT]

    @property
    def failed(self) -> int:
        return self.outcomes[Digest.Status.FAILED]

    @property
    def unknown(self) -> int:
        return self.outcomes[Digest.Status.UNKNOWN]


def send_due_digests(
    *,
    everyone: bool = False,
    retry: bool = False,
    should_stop: Callable[[], bool] = lambda: False,
    progress: Callable[[Report], None] = lambda report: None,
) -> Report:
    """Send due digests. Safe to repeat or run in parallel. Call it outside a transaction.

    `everyone` sends whatever is unsent, whatever the hour or the state of the listing.
    `retry` does not wait out a failure that may have passed.
    """
    now = timezone.now()
    records.give_up_on_abandoned()
    schedule.follow_time_zones(now)
    run = schedule.current_run(now)
    due = schedule.subscribed_readers() if everyone else schedule.due_readers(run, now, retry=retry)
    # Those whom the relay has refused go last, so that they cannot keep the others from a turn.
    refused_last = Case(When(subscription__trouble=Trouble.RELAY, then=1), default=0)
    ids = list(due.order_by(refused_last, "pk").values_list("pk", flat=True))
    report = Report(due=len(ids))
    if ids and not everyone:
        is_down = not retry and schedule.server_retry_at(now)
        report.delay = "The mail server is down." if is_down else run.delay
    if not ids or report.delay:
        return report

    # Take the time after reading `run`, so that the sweep sees all of that listing.
    with closing(_Sweep(run, timezone.now(), report)) as sweep:
        for reader, sent, account in _load_in_batches(due, ids):
            # The mail server works on the previous mail while this one is being written.
            draft = sweep.write(reader, sent, account)
            sweep.confirm()
            if report.seen and should_stop():
                report.stopped = True
                break
            sweep.send(draft)
            report.seen += 1
            progress(report)
            if report.server_error:
                break
    return report


def _load_in_batches(
    due: QuerySet[User], ids: Sequence[int]
) -> Iterator[tuple[Reader, set[int], Account]]:
    for start in range(0, len(ids), BATCH):
        batch = ids[start : start + BATCH]
        still_due = due.filter(pk__in=batch)
        newcomers = still_due.filter(subscription=None).values_list("pk", flat=True)
        rows = [Subscription(user_id=pk) for pk in newcomers]
        Subscription.objects.bulk_create(rows, ignore_conflicts=True)
        subscriptions = Subscription.objects.filter(user__in=still_due).select_related("user")
        readers = load_readers(sorted(subscriptions, key=lambda each: batch.index(each.pk)))
        sent, accounts = load_sent(readers), load_accounts(readers)
        for reader in readers:
            yield reader, sent[reader.user.pk], accounts[reader.user.pk]


@dataclass
class _Draft:
    reader: Reader
    digest: Digest | None = None  # None if there is nothing new.
    mail: Mail | None = None  # With a digest, None if it could not be written.


class _Sweep:
    """One pass over the due readers, with the papers, prices and connection that they share."""

    def __init__(self, run: schedule.DigestRun, until: datetime, report: Report) -> None:
        self.run = run
        self.report = report
        self.news = UnsentPapers(until)
        self.entries = Entries()
        self.market = Market()
        self.connection = SmtpConnection()
        self.unconfirmed: tuple[Reader, Digest] | None = None
        self.relay_refusals = 0  # Since the last digest that was taken.

    def write(self, reader: Reader, sent: set[int], account: Account) -> _Draft:
        digest = Digest(user=reader.user, address=reader.user.email, papers=0, size=0, paper_ids=[])
        try:
            contents = self.news.find_unsent(reader, sent)
            if not contents:
                return _Draft(reader)
            market = self.market.report(reader, account)
            mail = compose_digest(reader, contents, market, self.entries, key=digest.key)
        except Exception as error:  # A bug that one reader trips must not hold up the others.
            logger.exception("The digest for %s could not be written.", reader.user)
            digest.error = f"It could not be written ({type(error).__name__})."
            return _Draft(reader, digest)
        digest.paper_ids = contents.paper_ids
        digest.papers = len(digest.paper_ids)
        digest.subject, digest.size = str(mail.subject), len(mail.encoded)
        return _Draft(reader, digest, mail)

    def send(self, draft: _Draft) -> None:
        """Claim the digest and, unless another sender claimed it first, send its mail."""
        reader, digest = draft.reader, draft.digest
        if not records.claim(reader, self.run, self.news.until, digest) or not digest:
            return
        with self._recording_errors(reader, digest):
            if not draft.mail:
                raise NotSentError(Trouble.DEFERRED, digest.error)
            self.connection.send(draft.mail)
            self.unconfirmed = reader, digest

    def confirm(self) -> None:
        """Wait for the answer to the mail that was last handed over, and record it."""
        if not self.unconfirmed:
            return
        (reader, digest), self.unconfirmed = self.unconfirmed, None
        with self._recording_errors(reader, digest):
            self.connection.confirm()
            records.record_sent(reader, digest)
            self.report.outcomes[Digest.Status.SENT] += 1
            self.relay_refusals = 0

    def close(self) -> None:
        with closing(self.connection):
            self.confirm()

    @contextmanager
    def _recording_errors(self, reader: Reader, digest: Digest) -> Iterator[None]:
        try:
            yield
        except NotSentError as error:
            logger.warning("The digest for %s was not sent. %s", reader.user, error)
            if error.trouble == Trouble.RELAY:
                self.relay_refusals += 1
                if self.relay_refusals >= RELAY_REFUSALS:
                    error.trouble = Trouble.SERVER
            records.record_failure(reader, digest, error.trouble, str(error))
            self.report.outcomes[Digest.Status.FAILED] += 1
            if error.trouble == Trouble.SERVER:
                self.report.server_error = str(error)
        except MaybeSentError as error:
            logger.warning("The digest for %s may not have gone. %s", reader.user, error)
            records.record_unknown(digest, str(error))
            self.report.outcomes[Digest.Status.UNKNOWN] += 1
