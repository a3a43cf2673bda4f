"""Provide two cache backends: memory bounded in bytes, and Redis that falls back on it."""

import logging
import time
from collections import OrderedDict
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar

from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from redis import Redis, RedisError

logger = logging.getLogger(__name__)

REST_SECONDS = 5  # After a failure, so that only one request in many waits for a timeout.


class BoundedMemoryCache(LocMemCache):
    """Django's memory cache, which limits only the number of entries, with a limit in bytes too.

    Small entries are not dropped to make room, so a flood of pages cannot reset a rate limit.
    """

    MAX_BYTES = 64_000_000
    MAX_ENTRIES = 20_000
    SMALL = 1000

    # The bytes that may be written before it is tidied. Each thread has its own instance.
    allowances: ClassVar[dict[str, int]] = {}
    _cache: OrderedDict[str, bytes]  # The most recently used comes first.

    def __init__(self, name: str, params: dict[str, Any]) -> None:
        super().__init__(name, {"OPTIONS": {"MAX_ENTRIES": self.MAX_ENTRIES}, **params})
        self.name = name

    def _set(self, key: str, value: bytes, timeout: float | None) -> None:
        super()._set(key, value, timeout)  # type: ignore[misc]
        self.allowances[self.name] = self.allowances.get(self.name, 0) - len(value)
        if self.allowances[self.name] < 0:
            self.allowances[self.name] = room = self.MAX_BYTES // 16
            self._tidy(room)

    def _tidy(self, room: int) -> None:
        """Drop what has expired, and then the least recently used, until so many bytes are free.

        Django drops an expired entry only when it is asked for, and an outdated page never is.
        """
        for key in list(filter(self._has_expired, self._cache)):  # type: ignore[attr-defined]
            self._delete(key)  # type: ignore[attr-defined]
        free = self.MAX_BYTES - sum(map(len, self._cache.values()))
        for key, value in reversed(list(self._cache.items())):
            if free < room and len(value) > self.SMALL:
                self._delete(key)  # type: ignore[attr-defined]
                free += len(value)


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
        self.memory = BoundedMemoryCache(server, {})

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
