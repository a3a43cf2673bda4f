"""Parse the dates and times in arXiv's formats."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime


def parse_moment(text: str) -> datetime | None:
    """Parse an ISO 8601, e-mail or spelt-out date into UTC, which is also the default zone."""
    for parse in (datetime.fromisoformat, parsedate_to_datetime, _parse_spelt_day):
        try:
            moment = parse(text.strip())
        except (ValueError, OverflowError):
            continue
        if 1980 < moment.year < 3000:
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return None


def _parse_spelt_day(text: str) -> datetime:
    return parsedate_to_datetime(f"{text} 00:00")
