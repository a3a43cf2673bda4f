"""Queue an account's mail, and tell the browser that asked for a link how far it has got."""

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from accounts.mail.message import Mail
from accounts.mail.outbox import read_progress
from accounts.mail.tasks import send_queued_mail
from accounts.models import QueuedMail, User

SESSION_KEY = "mailed_link"


def queue_mail(user: User | None, address: str, subject: str, body: str) -> int:
    """Return an id for `track_link`. Without a mail server, write the mail to its folder now."""
    if not settings.SENDS_MAIL:
        Mail(subject, body, to=[address]).send()
        return 0
    mail = QueuedMail.objects.create(user=user, address=address, subject=subject, body=body)
    transaction.on_commit(send_queued_mail.delay)
    return mail.pk


def queue_placeholder() -> int:
    """Queue a mail to nobody, so that progress does not show which addresses have accounts."""
    return queue_mail(None, "", "", "") if settings.SENDS_MAIL else 0


def track_link(request: HttpRequest, address: str, mail_id: int | None) -> None:
    """Remember the link that this browser last asked for. With no id, the rate limit held it."""
    request.session[SESSION_KEY] = {"address": address, "mail_id": mail_id}


def describe_link(request: HttpRequest) -> dict[str, str]:
    """Give the address and the progress of the link that this browser last asked for, if any."""
    if not (link := request.session.get(SESSION_KEY)):
        return {}
    progress = "limited" if link["mail_id"] is None else read_progress(link["mail_id"])
    return {"address": link["address"], "progress": progress}
