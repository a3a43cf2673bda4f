from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.accounts.digests.helpers import subscriber
from tests.smtp_server import smtp  # noqa: F401


class Clock:
    """Starts just after Monday's listing is expected, and ticks whenever it is read."""

    def __init__(self):
        self.now = datetime(2026, 3, 2, 5, 5, tzinfo=UTC)

    def __call__(self):
        self.now += timedelta(microseconds=1)
        return self.now

    def skip(self, **span):
        self.now += timedelta(**span)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timezone, "now", clock)
    return clock


@pytest.fixture
def user(db):
    """Watches cs.DC, and has changed no setting."""
    return subscriber()
