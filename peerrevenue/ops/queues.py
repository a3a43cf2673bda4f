"""Provide the base class of every Celery task, which survives a broker that is down."""

import logging
from typing import Any

from celery import Task
from kombu.exceptions import OperationalError
from redis import RedisError

logger = logging.getLogger(__name__)


class Sweep(Task):  # type: ignore[type-arg]
    """A task whose message is dropped if the broker is down, since beat soon sends another."""

    def delay(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().delay(*args, **kwargs)
        except (OperationalError, RedisError) as error:
            logger.warning("%s must wait for its next turn: %s", self.name, error)
            return None
