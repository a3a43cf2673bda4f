"""Queueing a task without depending on the queue."""

import logging
from typing import Any

from celery import Task
from kombu.exceptions import OperationalError
from redis import RedisError

logger = logging.getLogger(__name__)


class Sweep(Task):  # type: ignore[type-arg]
    """Every task's base. Beat will ask for the same work soon, so a message may be dropped."""

    def delay(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().delay(*args, **kwargs)
        except (OperationalError, RedisError) as error:
            logger.warning("%s must wait for its next turn: %s", self.name, error)
            return None
