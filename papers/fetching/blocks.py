"""Working out listing days from the order of ids.

Each listing is one block of ids. A datestamp, or a feed's date, says only that a paper was listed
by then, and so was every lower id. So a paper's day is that of the first block to reach its id.
"""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import date, timedelta
from operator import attrgetter
from typing import Self

from django.db import transaction

from papers import calendar
from papers.arxiv.ids import id_month, is_new_form
from papers.models import Block

# An id names the month of its listing's cut-off, which holidays can put well before the listing.
LONGEST_DEFERRAL = timedelta(days=14)


class Blocks:
    """Every known block, in order. Only `load` and `save` touch the database."""

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self._blocks = sorted(blocks, key=attrgetter("day"))

    @classmethod
    def load(cls) -> Self:
        return cls(Block.objects.all())

    @transaction.atomic
    def save(self) -> None:
        Block.objects.exclude(day__in=self.days()).delete()
        Block.objects.bulk_create(
            self._blocks,
            update_conflicts=True,
            unique_fields=["day"],
            update_fields=["last_id", "first_id", "harvested_id"],
        )

    def days(self) -> list[date]:
        return [block.day for block in self._blocks]

    def on(self, day: date) -> Block | None:
        block = self.after(day - calendar.DAY)
        return block if block and block.day == day else None

    def before(self, day: date) -> Block | None:
        index = bisect_left(self._blocks, day, key=attrgetter("day"))
        return self._blocks[index - 1] if index else None

    def after(self, day: date) -> Block | None:
        index = bisect_left(self._blocks, day + calendar.DAY, key=attrgetter("day"))
        return self._blocks[index] if index < len(self._blocks) else None

    def floor(self, day: date) -> str:
        """The highest id listed before a day; empty if that is not known."""
        block = self.before(day)
        return block.last_id if block else ""

    def find(self, arxiv_id: str) -> Block | None:
        index = bisect_left(self._blocks, arxiv_id, key=attrgetter("last_id"))
        block = self._blocks[index] if index < len(self._blocks) else None
        return block if block and _could_be_new(arxiv_id, block.day) else None

    def witness(self, arxiv_id: str, day: date) -> None:
        """Learn that a paper had been listed by a day."""
        day = calendar.listing_day_by(day)
        if arxiv_id <= self.floor(day + calendar.DAY) or not _could_be_new(arxiv_id, day):
            return
        if block := self.on(day):
            block.last_id = arxiv_id
        else:
            index = bisect_left(self._blocks, day, key=attrgetter("day"))
            self._blocks.insert(index, Block(day=day, last_id=arxiv_id))
        # What later blocks took for their own has proved to be older.
        while (later := self.after(day)) and later.last_id <= arxiv_id:
            self._blocks.remove(later)
        if later and later.first_id <= arxiv_id:
            later.first_id = ""
        if later and later.harvested_id <= arxiv_id:
            later.harvested_id = ""

    def anchor(self, arxiv_id: str, day: date) -> None:
        """Learn that a witnessed paper shows no sign of having been listed before a day."""
        block = self.find(arxiv_id)
        if block and block.day == day:
            block.first_id = min(block.first_id or arxiv_id, arxiv_id)

    def note_harvested(self, arxiv_id: str) -> None:
        if block := self.find(arxiv_id):
            block.harvested_id = max(block.harvested_id, arxiv_id)


def _could_be_new(arxiv_id: str, day: date) -> bool:
    earliest = (day - LONGEST_DEFERRAL).replace(day=1)
    return is_new_form(arxiv_id) and earliest <= id_month(arxiv_id) <= day
