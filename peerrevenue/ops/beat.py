"""Schedule Celery's tasks without a state file, since the database says what is due."""

from typing import Any

from celery import beat


class Scheduler(beat.Scheduler):
    def tick(self, *args: Any, **kwargs: Any) -> Any:
        """Start afresh if the clock was put back. Celery would wait for it to catch up."""
        now = self.app.now()
        if any((entry.last_run_at or now) > now for entry in self.schedule.values()):
            for entry in self.schedule.values():
                entry.last_run_at = now
            self.populate_heap()
        return super().tick(*args, **kwargs)
