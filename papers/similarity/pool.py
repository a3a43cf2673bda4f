"""Keep the newest papers' vectors indexed in memory, in each process.

Their number is fixed, so neither time nor memory grows with the site.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from threading import Lock

import numpy as np
from django.db.models import Sum

from papers.models.vectors import Vector
from papers.similarity.index import Index

POOL_SIZE = 6000  # About a week of arXiv.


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


class _Keeper:
    def __init__(self) -> None:
        self._pool: Pool | None = None
        self._loading = Lock()

    def current(self) -> Pool:
        # Asking the rows themselves means that no writer has to announce a change.
        newest = Vector.objects.order_by("-listed_on", "-paper_id")[:POOL_SIZE]
        fingerprint = newest.values("nonce").aggregate(total=Sum("nonce"))["total"] or 0
        with self._loading:
            if self._pool is None or self._pool.fingerprint != fingerprint:
                self._pool = Pool(
                    list(newest.values_list("paper", "listed_on", "nonce", "entries"))
                )
            return self._pool


current_pool = _Keeper().current
