"""Check this machine's clock against arXiv's."""

from datetime import timedelta

import httpx
from django.utils import timezone
from django.utils.timesince import timesince

from papers.arxiv.dates import parse_moment
from papers.fetching.errors import WrongClockError

TOLERANCE = timedelta(hours=2)


def measure_clock(headers: httpx.Headers) -> timedelta | None:
    """Return how far our clock is ahead of a reply's (negative if behind), or None without `Date`.

    A cache may keep a reply's first `Date` or renew it, so any time within its `Age` is right.
    """
    if not (sent := parse_moment(headers.get("Date", ""))):
        return None
    age = headers.get("Age", "")
    cached_for = timedelta(seconds=int(age) if age.isdecimal() and len(age) < 10 else 0)
    ahead = timezone.now() - sent
    return ahead if ahead < timedelta() else max(ahead - cached_for, timedelta())


def check_clock(ahead: timedelta | None) -> None:
    """Raise `WrongClockError` if a result of `measure_clock` is beyond the tolerance."""
    if ahead is not None and abs(ahead) > TOLERANCE:
        now = timezone.now()
        amount = timesince(now, now + abs(ahead) + timedelta(seconds=30)).replace("\xa0", " ")
        side = "ahead of" if ahead > timedelta() else "behind"
        raise WrongClockError(f"this machine's clock is {amount} {side} arXiv's")
