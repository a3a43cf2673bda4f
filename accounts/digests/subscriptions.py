"""Read and change a reader's digest settings, and say when their next digest goes."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.digests import schedule
from accounts.identity.links import make_unsubscribe_token
from accounts.models import Digest, Frequency, Subscription, Trouble, User
from papers.lib.locks import locked

SETTINGS = ("frequency", "hour", "weekday")
NO_TROUBLE = {"trouble": "", "failures": 0, "failed_address": "", "retry_at": None}


def find_subscription(user: User) -> Subscription:
    """Return the reader's subscription, or an unsaved one with the defaults."""
    return Subscription.objects.filter(user=user).first() or Subscription(user=user)


@transaction.atomic
def change_subscription(user: User, **changes: object) -> Subscription:
    """Change some of `SETTINGS`. This also ends the wait after a failure."""
    now = timezone.now()
    subscription, _ = locked(Subscription.objects.all()).get_or_create(user=user)
    was_off = subscription.frequency == Frequency.OFF
    is_changed = any(getattr(subscription, name) != value for name, value in changes.items())
    for name, value in changes.items():
        setattr(subscription, name, value)
    subscription.clean_fields()
    if was_off:
        subscription.starts_at = now
    if is_changed:
        subscription.zone = user.time_zone
        subscription.due_at = schedule.next_slot(subscription, user.time_zone, now)
    if subscription.retry_at:
        subscription.retry_at = now
    subscription.turn += 1
    subscription.save()
    return subscription


def unsubscribe_path(user: User) -> str:
    return reverse("unsubscribe", args=[make_unsubscribe_token(user)])


@dataclass(frozen=True)
class NextDigest:
    last: Digest | None  # The latest that went, or may have.
    next_at: datetime | None  # If a clock decides it.
    reason: str  # A sentence on when the next will go, or why none will.
    awaits_listing: bool = False


def describe_next_digest(user: User, subscription: Subscription) -> NextDigest:
    now = timezone.now()
    last = user.digests.gone().defer("paper_ids").order_by("pk").last()
    if obstacle := _find_obstacle(user, subscription):
        return NextDigest(last, None, obstacle)
    if subscription.retry_at and subscription.failed_address == user.email:
        if subscription.trouble == Trouble.REFUSED:
            cause = "The mail server refused your last digest, so please check your address."
        elif subscription.trouble == Trouble.RELAY:
            cause = "Our mail server is not passing mail on."
        else:
            cause = "Your last digest could not be sent."
        retry_at = max(subscription.retry_at, now)
        return NextDigest(last, retry_at, f"{cause} Its papers are kept, and we will try again.")

    run = schedule.current_run(now)
    if schedule.due_readers(run, now).filter(pk=user.pk).exists():
        if back_at := schedule.server_retry_at(now):
            return NextDigest(last, back_at, "Our mail server is down. We will try again.")
        if run.delay:
            return NextDigest(last, None, f"{run.delay} Your digest will follow.")
        if subscription.due_at:
            return NextDigest(last, now, "It goes only if something new has matched.")
    if slot := schedule.next_slot(subscription, user.time_zone, now):
        return NextDigest(last, slot, "It goes only if something new has matched.")
    reason = "As soon as the next listing is counted, if anything in it matches."
    return NextDigest(last, None, reason, awaits_listing=True)


def _find_obstacle(user: User, subscription: Subscription) -> str:
    if subscription.frequency == Frequency.OFF:
        return "Your digest is off."
    if not schedule.reachable_readers().filter(pk=user.pk).exists():
        return "Your address has not been verified, so we send nothing to it."
    if not user.watches.exists():
        return "You watch nothing yet, so there is nothing to send."
    return ""


def export_digests(user: User) -> dict[str, Any]:
    subscription = find_subscription(user)
    columns = ("created_at", "status", "address", "subject", "papers", "error")
    return {name: getattr(subscription, name) for name in SETTINGS} | {
        "recent": list(user.digests.order_by("pk").values(*columns))
    }
