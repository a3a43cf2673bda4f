"""Read and store the day's Atom feeds."""

from collections import deque
from dataclasses import dataclass, field
from datetime import date

from papers.arxiv import calendar
from papers.arxiv.atom import Feed
from papers.catalogue.taxonomy import current_taxonomy
from papers.fetching import filing
from papers.fetching.id_ranges import Blocks
from papers.fetching.run import Run
from papers.models import DaySource, Source

# All of arXiv, in parts that stay under the cap on most days.
GROUPS = (
    "cs",
    "math+stat+eess+econ+q-fin+q-bio",
    "astro-ph+cond-mat+physics",
    "gr-qc+hep-ex+hep-lat+hep-ph+hep-th+math-ph+nlin+nucl-ex+nucl-th+quant-ph",
)
# A feed is an earlier day's if more than this share of its "new" papers were already listed.
STALE_SHARE = 0.1


@dataclass
class FeedReading:
    """What the feeds said in this attempt: for each, its day and the ids that it called new."""

    new_ids: list[tuple[date, list[str]]] = field(default_factory=list)
    answered: bool = False
    any_empty: bool = False
    capped: bool = False

    def any_stale(self, blocks: Blocks) -> bool:
        return any(_is_stale(day, ids, blocks) for day, ids in self.new_ids)

    def highest_id(self, day: date, blocks: Blocks) -> str:
        """Return a day's highest id, or "" unless every feed was fresh and under the cap."""
        if not self.answered or self.capped or self.any_stale(blocks):
            return ""
        if any(feed_day != day for feed_day, _ in self.new_ids):
            return ""
        return max((max(ids) for _, ids in self.new_ids), default="")


def read_feeds(run: Run, reading: FeedReading) -> None:
    """Store what the feeds have. `reading` is filled as they come, and outlasts a failure."""
    run.report("Reading today's feeds")
    queries = deque(group.split("+") for group in GROUPS)
    while queries:
        names = queries.popleft()
        feed = run.client.read_feed(names)
        _store_feed(run, feed, reading)
        if feed.is_capped:
            parts = _split(names)
            reading.capped |= not parts
            queries.extendleft(parts)
    reading.answered = True


def _store_feed(run: Run, feed: Feed, reading: FeedReading) -> None:
    records = feed.records() + filing.salvage(feed.odd)
    new = [record for record in records if record.day_source == DaySource.OBSERVED]
    reading.any_empty |= not records
    if new:
        day, ids = calendar.listing_day_by(new[0].listed_on), [r.arxiv_id for r in new]
        if _is_stale(day, ids, run.blocks):
            reading.new_ids.append((day, ids))
            return
        leaps = run.blocks.record_reply(dict.fromkeys(ids, day))
        filing.set_aside_leaps(Source.FEEDS, leaps)
        if new := [record for record in new if record.arxiv_id not in leaps]:
            reading.new_ids.append((day, [record.arxiv_id for record in new]))
        for record in new:
            run.blocks.anchor(record.arxiv_id, day)
        run.blocks.save()
    # A feed cannot date an older paper, so those that we lack are left to OAI-PMH.
    older = [record for record in records if record.day_source != DaySource.OBSERVED]
    held = filing.held_ids([record.arxiv_id for record in older])
    dated = [filing.with_day(record, run.blocks, run.first_day) for record in new]
    filing.store(run, Source.FEEDS, dated + [r for r in older if r.arxiv_id in held])
    filing.set_aside(Source.FEEDS, feed.odd)


def _is_stale(day: date, ids: list[str], blocks: Blocks) -> bool:
    floor = blocks.floor(day)
    return sum(arxiv_id <= floor for arxiv_id in ids) > STALE_SHARE * len(ids)


def _split(names: list[str]) -> list[list[str]]:
    """Split a query in two. Return nothing if it is a single category."""
    if len(names) == 1:
        categories = current_taxonomy().categories.values()
        # One name that arXiv does not know fails a whole query, so use none that we have guessed.
        known = (c for c in categories if c.active and c.full_name != c.code)
        names = [category.code for category in known if category.archive == names[0]]
    half = len(names) // 2
    return [names[:half], names[half:]] if half else []
