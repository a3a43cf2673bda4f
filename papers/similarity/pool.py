"""Keep the newest papers' vectors indexed in memory, in each process.

Their number is fixed, so neither time nor memory grows with the site.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from functools import cache, lru_cache
from threading import Lock

import numpy as np
from django.db.models import Sum

from papers.models import CacheVersion
from papers.models.vectors import Vector
from papers.search.features import Integers
from papers.similarity.index import Index

POOL_SIZE = 6000  # About a week of arXiv.
POOLS_IN_A_MONTH = 5


class Pool:
    """The newest papers, newest first. Hidden ones are included: leave them out when loading."""

    def __init__(self, rows: Sequence[tuple[int, date, int, bytes | memoryview]]) -> None:
        paper_ids, days, nonces, vectors = zip(*rows, strict=True) if rows else ((), (), (), ())
        self.paper_ids = np.array(paper_ids, np.int64)
        self._positions: dict[int, int] = {pk: at for at, pk in enumerate(paper_ids)}
        self.days: Sequence[date] = days
        self.fingerprint: int = sum(nonces)
        self.index = Index(list(map(bytes, vectors)))

    def locate(self, paper_ids: Iterable[int]) -> list[int]:
        """Return the positions of those of these papers that are in the pool."""
        return [self._positions[pk] for pk in paper_ids if pk in self._positions]


class _PoolLoader:
    def __init__(self, age: int = 0) -> None:
        self._age = age  # The number of pools that hold newer papers.
        self._pool: Pool | None = None
        self._loading = Lock()
        self._current = lru_cache(maxsize=1)(self._refresh)

    def current(self) -> Pool:
        return self._current(CacheVersion.objects.recall(CacheVersion.CONTENT))

    def _refresh(self, version: str) -> Pool:
        """Load the pool again only if its own rows have changed. A back-fill's never do."""
        start = self._age * POOL_SIZE
        newest = Vector.objects.order_by("-listed_on", "-paper_id")[start : start + POOL_SIZE]
        fingerprint = newest.values("nonce").aggregate(total=Sum("nonce"))["total"] or 0
        with self._loading:
            if self._pool is None or self._pool.fingerprint != fingerprint:
                self._pool = Pool(
                    list(newest.values_list("paper", "listed_on", "nonce", "entries"))
                )
            return self._pool


current_pool = _PoolLoader().current
_loaders = [current_pool, *(_PoolLoader(age).current for age in range(1, POOLS_IN_A_MONTH))]


class RecentPools:
    """The current pool and those of the weeks before it, each loaded only if it is needed."""

    def __init__(self) -> None:
        self._loaders = [cache(load) for load in _loaders]

    def locate(self, paper_ids: Sequence[int]) -> Iterator[tuple[Pool, Integers, Integers]]:
        """Yield each pool that has some of these papers, with their places here and in it."""
        missing = len(paper_ids)
        for load in self._loaders:
            if not missing:
                return
            pool = load()
            _, here, there = np.intersect1d(paper_ids, pool.paper_ids, return_indices=True)
            if len(here):
                missing -= len(here)
                yield pool, here, there
