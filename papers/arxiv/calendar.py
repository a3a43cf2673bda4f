"""arXiv's week. It knows no holidays: the data decides which weekdays had a listing.

A listing is named for the day after its announcement, so listing days run Monday to Friday.
"""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

EASTERN = ZoneInfo("America/New_York")
DAY = timedelta(days=1)
CUT_OFF = time(14)
ANNOUNCEMENT = time(20)


def is_listing_day(day: date) -> bool:
    return day.weekday() < 5


def next_listing_day(day: date) -> date:
    return day + DAY * {4: 3, 5: 2}.get(day.weekday(), 1)


def previous_listing_day(day: date) -> date:
    return day - DAY * {0: 3, 6: 2}.get(day.weekday(), 1)


def listing_day_by(day: date) -> date:
    """The day itself, or at a weekend the Friday before."""
    return day if is_listing_day(day) else previous_listing_day(day)


def eastern_date(moment: datetime) -> date:
    return moment.astimezone(EASTERN).date()


def listing_days(first: date, last: date) -> list[date]:
    span = (first + DAY * n for n in range((last - first).days + 1))
    return [day for day in span if is_listing_day(day)]


def eastern(day: date, clock: time) -> datetime:
    return datetime.combine(day, clock, EASTERN)


def cut_off_at(day: date) -> datetime:
    """A paper submitted from this moment on is too late for a listing."""
    return eastern(previous_listing_day(day), CUT_OFF)


def announced_at(day: date) -> datetime:
    """When a listing's papers become public on arxiv.org."""
    return eastern(day - DAY, ANNOUNCEMENT)


def expected_at(day: date) -> datetime:
    """When the feeds have a listing."""
    return eastern(day, time(0))


def latest_announced_day(now: datetime) -> date:
    local = now.astimezone(EASTERN)
    return listing_day_by(local.date() + DAY * (local.time() >= ANNOUNCEMENT))


def earliest_listing_day(submitted: datetime) -> date:
    """The day of a paper that was not held in moderation."""
    local = submitted.astimezone(EASTERN)
    cut_off_day = local.date()
    if not is_listing_day(cut_off_day) or local.time() >= CUT_OFF:
        cut_off_day = next_listing_day(cut_off_day)
    return next_listing_day(cut_off_day)


def spell_day(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"
