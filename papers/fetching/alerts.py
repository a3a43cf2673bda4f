"""Mail the operator when fetching needs a person."""

import logging
from collections.abc import Mapping
from datetime import date, datetime

from django.conf import settings
from django.core.mail import mail_admins

from papers.arxiv import calendar
from papers.fetching import outages
from papers.fetching.completeness import ONE_SOURCE_SUFFICES, Verdict
from papers.models import FetchState, Listing, Outage
from papers.storing.counting import missing_days

logger = logging.getLogger(__name__)


def report_overdue(left: Mapping[date, Verdict], error: str, now: datetime) -> None:
    """Mail once about each listing that is still incomplete when one source would have done."""
    overdue = [
        day
        for day in missing_days(calendar.eastern_date(now))
        if day in left
        and not left[day].looks_like_holiday
        and now >= calendar.eastern(day, ONE_SOURCE_SUFFICES)
    ]
    # Claim, then send: a crash may lose the mail, but never repeats it.
    unreported = Listing.objects.filter(alerted_at=None)
    days = [day for day in overdue if unreported.filter(day=day).update(alerted_at=now)]
    if not days:
        return
    lines = [f"{calendar.spell_day(day)}: {left[day].reason}" for day in days]
    advice = (
        "The market stays closed until each is counted, or a curator marks it as having no "
        "listing. Readers see the papers that have come."
    )
    subject = f"The listing of {calendar.spell_day(days[0])} is overdue"
    if not _mail(subject, "\n".join(lines), error, advice):
        Listing.objects.filter(day__in=days).update(alerted_at=None)


def report_outages(error: str) -> None:
    """Mail once about each serious outage."""
    serious = outages.serious_outages()
    unmailed = [outage for outage in serious if not outage.is_mailed]
    if not unmailed:
        return
    kinds = {outage.kind for outage in unmailed}
    if Outage.Kind.CLOCK in kinds:
        subject = "This machine's clock is wrong"
    elif Outage.Kind.REFUSED in kinds:
        subject = "arXiv is refusing this site with 406"
    else:
        subject = f"Fetching from arXiv's {' and '.join(map(str, unmailed))} is failing"
    if _mail(subject, error, *outages.advise(serious)):
        Outage.objects.filter(is_serious=True).update(is_mailed=True)


def record_forbidden(state: FetchState, cause: str) -> None:
    """Show on the status page, and mail, a 403 that came outside a scheduled attempt."""
    state.record(error=f"{cause} Fetching has stopped, as arXiv requires.")
    report_forbidden(state.error)


def report_forbidden(error: str) -> None:
    _mail("Fetching from arXiv has stopped", error)


def _mail(subject: str, *paragraphs: str) -> bool:
    logger.warning("%s.", subject)
    body = "\n\n".join(filter(None, [*paragraphs, f"{settings.SITE_URL}/status/"]))
    try:
        mail_admins(subject, body)
    except OSError as error:
        logger.warning("The operator could not be mailed: %s", error)
        return False
    return True
