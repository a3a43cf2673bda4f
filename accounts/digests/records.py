"""Claim a digest before it is sent, and record the outcome."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.digests.choosing import COMMIT_LAG, Reader
from accounts.digests.entries import one_line
from accounts.digests.schedule import DigestRun, next_slot
from accounts.digests.subscriptions import NO_TROUBLE
from accounts.models import Digest, Subscription, Trouble

KEPT = timedelta(days=30)
# The first wait after a failure, which doubles each time, and the longest.
BACK_OFF = {
    Trouble.SERVER: (timedelta(seconds=30), timedelta(minutes=15)),
    Trouble.RELAY: (timedelta(seconds=30), timedelta(minutes=15)),
    Trouble.DEFERRED: (timedelta(minutes=1), timedelta(hours=4)),
    Trouble.REFUSED: (timedelta(hours=12), timedelta(days=7)),
}


@transaction.atomic
def claim(reader: Reader, run: DigestRun, until: datetime, digest: Digest | None) -> bool:
    """Advance a reader's subscription to `until`, and save their digest if they have one.

    False if their subscription has changed since it was read: another sender has got there
    first, or the reader has.
    """
    subscription, zone = reader.subscription, reader.user.time_zone
    is_ours = Subscription.objects.filter(pk=subscription.pk, turn=subscription.turn).update(
        turn=F("turn") + 1,
        edition=run.ready_at,
        due_at=next_slot(subscription, zone, until),
        zone=zone,
        starts_at=reader.starts_at,
        covered_until=max(until, subscription.covered_until or until),
        fingerprint=reader.fingerprint,
        **NO_TROUBLE,
    )
    if is_ours and subscription.failures:
        reader.user.digests.filter(status=Digest.Status.FAILED).delete()
    if is_ours and digest:
        digest.created_at, digest.attempt = timezone.now(), subscription.failures + 1
        digest.save()
    return bool(is_ours)


@transaction.atomic
def record_sent(reader: Reader, digest: Digest) -> None:
    _set_outcome(digest, Digest.Status.SENT)
    too_old = min(timezone.now() - KEPT, reader.looks_after - COMMIT_LAG)
    Digest.objects.filter(user=reader.user, created_at__lt=too_old).delete()


def record_unknown(digest: Digest, error: str) -> None:
    """Record an unknown outcome as sent: a missed digest is better than a double one."""
    _set_outcome(digest, Digest.Status.UNKNOWN, error)


@transaction.atomic
def record_failure(reader: Reader, digest: Digest, trouble: Trouble, error: str) -> None:
    """Roll the subscription back and schedule a retry, which will hold these papers too."""
    before = reader.subscription
    first, longest = BACK_OFF[trouble]
    earlier = before.failures if before.trouble == trouble else 0
    Subscription.objects.filter(pk=before.pk).update(
        turn=F("turn") + 1,
        covered_until=before.covered_until,
        trouble=trouble,
        failures=earlier + 1,
        failed_address=digest.address,
        retry_at=timezone.now() + min(first * 2 ** min(earlier, 10), longest),
    )
    _set_outcome(digest, Digest.Status.FAILED, error)


def give_up_on_abandoned() -> None:
    if (abandoned := Digest.objects.abandoned()).exists():
        error = "The sender stopped before it could record the mail server’s answer."
        abandoned.update(status=Digest.Status.UNKNOWN, error=error)


def retry_now(subscriptions: QuerySet[Subscription]) -> int:
    """End the wait of those whose last digest surely failed. Tell how many that was."""
    waiting = subscriptions.exclude(retry_at=None)
    return waiting.update(turn=F("turn") + 1, retry_at=timezone.now())


def _set_outcome(digest: Digest, status: Digest.Status, error: str = "") -> None:
    # Not `save`, which would bring the row back if the account has just been deleted.
    Digest.objects.filter(pk=digest.pk).update(status=status, error=one_line(error))
