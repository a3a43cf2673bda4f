"""Page a short list of ranked paper ids in the API."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ninja import Field

from papers.api.paging import MAX_LIMIT, CursorPaging


@dataclass(frozen=True)
class Ranked:
    paper_ids: Sequence[int]
    load: Callable[[Sequence[int]], Sequence[object]]  # Makes the items of one page.


class ShortPage(CursorPaging.Input):
    limit: int = Field(10, ge=1, le=MAX_LIMIT)


class RankedPaging(CursorPaging):
    Input = ShortPage

    def load(self, rows: Ranked, start: int, stop: int) -> Sequence[object]:
        return rows.load(rows.paper_ids[start:stop])
