"""A Redis cache that falls back on the process's own memory, and never raises or hangs."""

import logging
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import Redis, RedisError

logger = logging.getLogger(__name__)

REST_SECONDS = 5  # After a failure, so that only one request in many waits for a timeout.


def _falling_back(name: str) -> Callable[..., Any]:
    def method(self: "ResilientRedisCache", *args: Any, **kwargs: Any) -> Any:
        retry_at = self.retry_at.get(self.location)
        if retry_at is None or time.monotonic() >= retry_at:
            try:
                result = getattr(RedisCache, name)(self, *args, **kwargs)
            except RedisError as error:
                self.retry_at[self.location] = time.monotonic() + REST_SECONDS
                if retry_at is None:
                    logger.error("Redis is not answering, so this process caches alone. %s", error)
            else:
                if retry_at and self.retry_at.pop(self.location, None):
                    logger.warning("Redis is answering again.")
                    self.memory.clear()
                return result
        return getattr(self.memory, name)(*args, **kwargs)

    return method


class _Client(RedisCacheClient):
    """Django builds a client for every command, which costs more than the command."""

    @cached_property
    def _redis(self) -> Redis:
        return super().get_client(write=True)

    def get_client(self, key: Any = None, *, write: bool = False) -> Redis:
        return self._redis


class ResilientRedisCache(RedisCache):
    """Without Redis, pages are still cached and rate limits still hold, for each process alone."""

    retry_at: ClassVar[dict[str, float]] = {}  # Shared, since each thread has its own instance.

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        self._class = _Client
        self.location = server
        self.memory = LocMemCache(server, {"OPTIONS": {"MAX_ENTRIES": 5_000}})

    add = _falling_back("add")
    clear = _falling_back("clear")
    delete = _falling_back("delete")
    delete_many = _falling_back("delete_many")
    get = _falling_back("get")
    get_many = _falling_back("get_many")
    has_key = _falling_back("has_key")
    incr = _falling_back("incr")
    set = _falling_back("set")
    set_many = _falling_back("set_many")
    touch = _falling_back("touch")
