"""Work out the days and hours of arXiv's listings.

A listing is named for the day after its announcement, so listing days run Monday to Friday.
Holidays count as listing days here: the data decides which weekdays had a listing.
"""

from calendar import MONDAY, THURSDAY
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
    """Return the day itself, or at a weekend the Friday before."""
    return day if is_listing_day(day) else previous_listing_day(day)


def may_be_holiday(day: date) -> bool:
    """Say whether one of arXiv's usual holidays could cancel this listing.

    A holiday should cancel the announcement of the next listing. Its own date counts as well,
    since arXiv does not say which of the two it means.
    """
    holidays = _list_holidays(day.year)
    return day in holidays or day in map(next_listing_day, holidays)


def _list_holidays(year: int) -> list[date]:
    """Guess a year's from those at https://info.arxiv.org/help/availability.html."""
    return [
        _nearest_weekday(date(year, 1, 1)),
        _first(MONDAY, since=date(year, 1, 15)),  # Martin Luther King Jr. Day
        _nearest_weekday(date(year, 6, 19)),
        _nearest_weekday(date(year, 7, 4)),
        _first(MONDAY, since=date(year, 9, 1)),  # Labor Day
        _first(THURSDAY, since=date(year, 11, 22)),  # Thanksgiving
        *(date(year, 12, day) for day in range(24, 32)),  # arXiv picks a few of these.
    ]


def _first(weekday: int, since: date) -> date:
    return since + DAY * ((weekday - since.weekday()) % 7)


def _nearest_weekday(day: date) -> date:
    return day + DAY * {5: -1, 6: 1}.get(day.weekday(), 0)


def eastern_date(moment: datetime) -> date:
    return moment.astimezone(EASTERN).date()


def listing_days(first: date, last: date) -> list[date]:
    span = (first + DAY * n for n in range((last - first).days + 1))
    return [day for day in span if is_listing_day(day)]


def eastern(day: date, clock: time) -> datetime:
    return datetime.combine(day, clock, EASTERN)


def cut_off_at(day: date) -> datetime:
    """Return the moment from which a submitted paper is too late for a listing."""
    return eastern(previous_listing_day(day), CUT_OFF)


def announced_at(day: date) -> datetime:
    """Return when a listing's papers become public on arxiv.org."""
    return eastern(day - DAY, ANNOUNCEMENT)


def expected_at(day: date) -> datetime:
    """Return when the feeds have a listing."""
    return eastern(day, time(0))


def latest_announced_day(now: datetime) -> date:
    local = now.astimezone(EASTERN)
    return listing_day_by(local.date() + DAY * (local.time() >= ANNOUNCEMENT))


def earliest_listing_day(submitted: datetime) -> date:
    """Return the listing day of a paper that was not held in moderation."""
    local = submitted.astimezone(EASTERN)
    cut_off_day = local.date()
    if not is_listing_day(cut_off_day) or local.time() >= CUT_OFF:
        cut_off_day = next_listing_day(cut_off_day)
    return next_listing_day(cut_off_day)


def spell_day(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"
