"""Work out listing days from the order of ids.

Each listing is one block of ids. A datestamp, or a feed's date, says only that a paper was listed
by then, and so was every lower id. So a paper's day is that of the first block to reach its id.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from operator import attrgetter
from typing import Self

from django.db import transaction

from papers.arxiv import calendar
from papers.arxiv.ids import id_month, is_new_form
from papers.models import Block

# An id names the month of its listing's cut-off, which holidays can put well before the listing.
LONGEST_DEFERRAL = timedelta(days=14)
# Ids are given out one after another, so a real one always has a neighbour this near.
LONGEST_LEAP = 200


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

    def unharvested_days(self) -> list[date]:
        """Return the days of which OAI-PMH has sent no paper."""
        return [block.day for block in self._blocks if not block.harvested_id]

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
        """Return the highest id listed before a day, or "" if that is not known."""
        block = self.before(day)
        return block.last_id if block else ""

    def find(self, arxiv_id: str) -> Block | None:
        index = bisect_left(self._blocks, arxiv_id, key=attrgetter("last_id"))
        block = self._blocks[index] if index < len(self._blocks) else None
        return block if block and _could_be_new(arxiv_id, block.day) else None

    def record_listed_by(self, arxiv_id: str, day: date) -> None:
        """Record that a paper had been listed by a day."""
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

    def record_reply(self, days: Mapping[str, date]) -> set[str]:
        """Record each id of a reply as listed by its day. Return those too high to believe.

        Such an id, once recorded, would draw the rest of its month into one listing.
        """
        ids = sorted(filter(is_new_form, days))
        lone = []
        for arxiv_id in ids:
            day = days[arxiv_id]
            if not _could_be_new(arxiv_id, day):
                continue
            low, high = _shift(arxiv_id, -LONGEST_LEAP), _shift(arxiv_id, LONGEST_LEAP)
            near = ids[bisect_left(ids, low) : bisect_right(ids, high)]
            opens_month = int(arxiv_id[5:]) <= LONGEST_LEAP
            if opens_month or any(other != arxiv_id and days[other] <= day for other in near):
                self.record_listed_by(arxiv_id, day)
            else:
                lone.append(arxiv_id)
        for arxiv_id in lone:
            if self.floor(days[arxiv_id] + calendar.DAY) >= _shift(arxiv_id, -LONGEST_LEAP):
                self.record_listed_by(arxiv_id, days[arxiv_id])
        return {each for each in lone if each > self.floor(days[each] + calendar.DAY)}

    def anchor(self, arxiv_id: str, day: date) -> None:
        """Record that a recorded paper shows no sign of having been listed before a day."""
        block = self.find(arxiv_id)
        if block and block.day == day:
            block.first_id = min(block.first_id or arxiv_id, arxiv_id)

    def note_harvested(self, arxiv_id: str) -> None:
        if block := self.find(arxiv_id):
            block.harvested_id = max(block.harvested_id, arxiv_id)


def _shift(arxiv_id: str, by: int) -> str:
    return f"{arxiv_id[:5]}{min(max(int(arxiv_id[5:]) + by, 0), 99_999):05}"


def _could_be_new(arxiv_id: str, day: date) -> bool:
    earliest = (day - LONGEST_DEFERRAL).replace(day=1)
    return is_new_form(arxiv_id) and earliest <= id_month(arxiv_id) <= day
