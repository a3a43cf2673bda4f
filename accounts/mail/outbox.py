"""Queue mail in the database and send it from a task, so that no request waits on a server."""

import logging
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from typing import Literal

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from accounts.mail.message import Mail
from accounts.mail.smtp import MaybeSentError, NotSentError, SmtpConnection
from accounts.models import QueuedMail, Trouble
from accounts.models.digests import LONGEST_SEND

logger = logging.getLogger(__name__)

KEPT = timedelta(days=3)  # As long as a link works.
FIRST_WAIT = timedelta(seconds=5)
LONGEST_WAIT = timedelta(minutes=1)

Progress = Literal["queued", "delayed", "refused", "sent"]


def read_progress(mail_id: int) -> Progress:
    mail = QueuedMail.objects.filter(pk=mail_id).only("due_at", "failures").first()
    if mail is None:
        return "sent"
    if mail.due_at is None:
        return "refused"
    return "delayed" if mail.failures else "queued"


def send_queued_mail(should_stop: Callable[[], bool] = lambda: False) -> None:
    """Send what is due, new mail first. Safe to run in several processes at once."""
    if not QueuedMail.objects.exists():  # Spares SQLite's write lock, nearly always.
        return
    QueuedMail.objects.filter(created_at__lt=timezone.now() - KEPT).delete()
    with closing(SmtpConnection()) as connection:
        while not should_stop() and (mail := _due_mail().order_by("failures", "pk").first()):
            if _due_mail().filter(pk=mail.pk).update(due_at=timezone.now() + LONGEST_SEND):
                _send(mail, connection)


def _due_mail() -> QuerySet[QueuedMail]:
    now = timezone.now()
    set_by_a_wrong_clock = Q(due_at__gt=now + 2 * LONGEST_SEND)
    return QueuedMail.objects.filter(Q(due_at__lte=now) | set_by_a_wrong_clock)


def _send(mail: QueuedMail, connection: SmtpConnection) -> None:
    try:
        if mail.address:
            connection.send(Mail(mail.subject, mail.body, to=[mail.address]))
            connection.confirm()
        else:  # A placeholder waits for the server as a real mail would.
            connection.open()
    except NotSentError as error:
        logger.warning("%s was not sent. %s", mail, error)
        _record_failure(mail, error.trouble)
        return
    except MaybeSentError as error:
        logger.warning("%s may not have gone. %s", mail, error)
    mail.delete()


def _record_failure(mail: QueuedMail, trouble: Trouble) -> None:
    failed = QueuedMail.objects.filter(pk=mail.pk)
    if trouble == Trouble.REFUSED:
        failed.update(due_at=None, body="")
        return
    if trouble == Trouble.SERVER:  # The rest would each wait for the same time-out.
        failed |= _due_mail()
    wait = min(FIRST_WAIT * 2 ** min(mail.failures, 10), LONGEST_WAIT)
    failed.update(due_at=timezone.now() + wait, failures=F("failures") + 1)
