"""The site's settings, with a clock that a test can move for all of a site's processes at once."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from peerrevenue.settings import *  # noqa: F403
from peerrevenue.settings import DATA_DIR


def _now():
    return datetime.now(UTC) + timedelta(seconds=float((DATA_DIR / "clock").read_text()))


timezone.now = _now
