"""Send every chat post that is due. It is safe to repeat, to kill, and to run in two places.

A post is claimed before it is sent, by moving a field of its webhook on. The claim is given back
only if the post surely did not arrive, so one whose fate is in doubt is missed, never doubled.
"""

import logging
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import Exists, OuterRef
from django.utils import timezone

from accounts.groups.chat import messages, webhooks
from accounts.models import GroupWatch, Webhook
from papers.arxiv.calendar import spell_day
from papers.models import Listing

logger = logging.getLogger(__name__)

AGENDA_NOTICE = timedelta(hours=24)
RETRY_AFTER = timedelta(minutes=5)
UNANSWERED = "Sent, with no answer so far. It will not be sent again."


class Post(NamedTuple):
    name: str
    text: str  # Empty if there turns out to be nothing to say.
    field: str  # The webhook's field that records it,
    value: date | bool  # and what that becomes.


def send_due_posts(should_stop: Callable[[], bool] = lambda: False) -> None:
    """Send the chat posts that are due. Call it outside any transaction."""
    has_watches = Exists(GroupWatch.objects.filter(group=OuterRef("pk")))
    everyone = Webhook.objects.select_related("group").annotate(has_watches=has_watches)
    day = Listing.objects.last_counted_day()
    for webhook in everyone.order_by("-test_is_wanted", "pk"):
        if should_stop():
            return
        try:
            for post in _list_due(webhook, day if webhook.has_watches else None):
                _send(webhook, post)
        except Exception:  # A bug that one group trips must not hold up the others.
            logger.exception("A post to the chat of group %s failed.", webhook.pk)
            Webhook.objects.filter(pk=webhook.pk).update(retry_at=timezone.now() + RETRY_AFTER)


def _list_due(webhook: Webhook, day: date | None) -> Iterator[Post]:
    group, now = webhook.group, timezone.now()
    if webhook.test_is_wanted:
        yield Post("Test", messages.write_test(group), "test_is_wanted", False)
    # A wait that is too long was set by a wrong clock.
    if webhook.retry_at and now < webhook.retry_at < now + 2 * RETRY_AFTER:
        return
    meeting = group.next_meeting
    if meeting and meeting - now <= AGENDA_NOTICE:
        meeting_day = meeting.date()
        if meeting_day != webhook.meeting_day and group.suggestions.agenda().exists():
            name = f"Agenda for {spell_day(meeting_day)}"
            yield Post(name, messages.write_agenda(group, meeting), "meeting_day", meeting_day)
    if day and day > (webhook.listing_day or date.min):
        name = f"Papers of {spell_day(day)}"
        yield Post(name, messages.write_best_papers(group, day), "listing_day", day)


def _send(webhook: Webhook, post: Post) -> None:
    # With the address, so that nothing goes to a webhook that has just been replaced or removed.
    row = Webhook.objects.filter(pk=webhook.pk, address=webhook.address)
    unclaimed = {post.field: getattr(webhook, post.field)}
    sentence = UNANSWERED if post.text else "None matched the group’s watches."
    claim = {post.field: post.value, **_describe(post, sentence)}
    if not row.filter(**unclaimed).update(**claim) or not post.text:
        return
    outcome = webhooks.post(webhook.address, post.text)
    if outcome.may_retry and post.field != "test_is_wanted":
        again = _describe(post, f"{outcome.sentence} It will be tried again.")
        row.update(**unclaimed, **again, retry_at=timezone.now() + RETRY_AFTER)
    else:
        row.update(**_describe(post, outcome.sentence))


def _describe(post: Post, sentence: str) -> dict[str, object]:
    return {"outcome": f"{post.name}. {sentence}", "outcome_at": timezone.now()}
