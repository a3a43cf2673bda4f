"""Limit request rates, by counting uses in fixed windows in the cache."""

import time
from dataclasses import dataclass

from django.core.cache import cache


@dataclass(frozen=True)
class RateLimit:
    name: str
    count: int
    seconds: int

    def spend(self, who: object) -> int:
        """Count one use. Return 0 if it is allowed, or else the seconds until one will be."""
        window, elapsed = divmod(int(time.time()), self.seconds)
        key = f"rate:{self.name}:{who}:{window}"
        try:
            used = cache.incr(key)
        except ValueError:
            used = 1 if cache.add(key, 1, self.seconds) else 2
        return 0 if used <= self.count else self.seconds - elapsed
