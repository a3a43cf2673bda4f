"""Schedule Celery's tasks without a state file, since the database says what is due."""

import time
from typing import Any

from celery import beat
from django.db import Error, connection

REST_SECONDS = 60
# The others wait for the clock, and must not be a minute late.
MAY_REST = {"papers", "digests", "settle", "words", "rising", "retypeset", "imports", "chat"}
# Each answer changes when another connection commits a write.
WRITE_MARK = {"sqlite": "PRAGMA data_version", "postgresql": "SELECT pg_current_snapshot()::text"}


class Scheduler(beat.Scheduler):
    """Queue each sweep as the clock enters another of its periods, even by being put back."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._turns: dict[str, float] = {}

    def tick(self, *args: Any, **kwargs: Any) -> float:
        """Queue what is due, and return the seconds until more is."""
        return min(map(self._take_turn, self.app.conf.beat_schedule))

    def _take_turn(self, name: str) -> float:
        entry, period = self.schedule[name], self.app.conf.beat_schedule[name]["schedule"]
        if isinstance(period, int | float):
            turn, elapsed = divmod(time.time(), period)
            is_due, wait = self._turns.get(name) != turn, period - elapsed
            self._turns[name] = turn
        else:  # Such as a crontab that an operator has added.
            is_due, wait = entry.is_due()
        if is_due:
            self.reserve(entry)
            self.apply_entry(entry, producer=self.producer)
        return float(wait)


class RestingScheduler(Scheduler):
    """Queue a sweep only once a minute, while nothing has been written since its last turn."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._seen: dict[str | None, object] = {}

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        state = (_read_write_mark(), time.time() // REST_SECONDS)
        if entry.name not in MAY_REST or self._seen.get(entry.name) != state:
            self._seen[entry.name] = state
            super().apply_entry(entry, producer)


def _read_write_mark() -> object:
    try:
        with connection.cursor() as cursor:
            cursor.execute(WRITE_MARK[connection.vendor])
            return cursor.fetchone()
    except Error:
        connection.close()
        return object()  # Unlike any other, so that no sweep rests.
