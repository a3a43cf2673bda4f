"""Track which of arXiv's sources are failing, and decide when that needs the operator."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from http import HTTPStatus

from papers.fetching.errors import ArxivError, ForbiddenError, WrongClockError
from papers.models import Outage, Source
from papers.storing.counting import history_ends

Kind = Outage.Kind

# arXiv throttles with 406, so only a lasting one is a refusal.
REFUSED_AFTER = timedelta(hours=1)
# For one failing source. When both fail, the operator hears of the overdue listing.
SERIOUS_AFTER = timedelta(hours=8)

ADVICE = {
    Kind.CLOCK: "Nothing is fetched or decided until the clock is put right.",
    Kind.REFUSED: (
        "arXiv keeps refusing this site with 406, which needs a person: run “peerrevenue doctor”, "
        "and write to arXiv's help desk. Meanwhile the site asks about once an hour."
    ),
}
ADVICE_BY_SOURCE = {
    Source.OAI: (
        "While OAI-PMH fails, listings come from the Atom feeds alone and are counted from 06:00 "
        "in New York. A new site starts on its second day."
    ),
    Source.FEEDS: "While the feeds fail, listings come from OAI-PMH alone, and are counted later.",
}


def record_outages(
    asked: Collection[Source],
    failures: Mapping[Source, ArxivError],
    now: datetime,
    *,
    counted: bool,
) -> None:
    """Record how each source fared in an attempt. `counted` says that it counted a listing."""
    for source in asked:
        error = failures.get(source)
        if error is None or isinstance(error, ForbiddenError):  # A 403 has its own alert.
            Outage.objects.filter(source=source).delete()
            continue
        outage = Outage.objects.filter(source=source).first() or Outage(source=source, since=now)
        _set_kind(outage, error, now)
        outage.is_serious = (
            outage.is_serious
            or outage.kind in ADVICE
            or counted
            or (source == Source.OAI and history_ends() is None)
            or (len(failures) == 1 and now - outage.since >= SERIOUS_AFTER)
        )
        outage.save()


def serious_outages() -> list[Outage]:
    return list(Outage.objects.filter(is_serious=True).order_by("source"))


def is_refused() -> bool:
    """Say whether a source has answered 406 for so long that quick retries are pointless."""
    return Outage.objects.filter(kind=Kind.REFUSED).exists()


def advise(outages: Collection[Outage]) -> list[str]:
    """Return what these outages mean for the site, and what to do about them."""
    kinds = {outage.kind for outage in outages}
    advice = [text for kind, text in ADVICE.items() if kind in kinds]
    if Kind.CLOCK not in kinds and Outage.objects.count() == 1:
        advice += [ADVICE_BY_SOURCE[Source(outage.source)] for outage in outages]
    return advice


def _set_kind(outage: Outage, error: ArxivError, now: datetime) -> None:
    if isinstance(error, WrongClockError):
        kind = Kind.CLOCK
    elif error.status != HTTPStatus.NOT_ACCEPTABLE:
        kind = Kind.FAILING
    elif outage.kind in (Kind.THROTTLED, Kind.REFUSED) and now - outage.since >= REFUSED_AFTER:
        kind = Kind.REFUSED
    else:
        kind = Kind.THROTTLED
    if kind != outage.kind and kind in ADVICE:
        outage.is_mailed = False  # It now needs more of the operator than they were told.
    outage.kind = kind
