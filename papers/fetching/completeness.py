"""Decide whether a listing is complete or did not happen, which arXiv never states."""

from dataclasses import dataclass, field
from datetime import date, datetime, time

from papers.arxiv import calendar
from papers.arxiv.checks import FEW_ODD
from papers.arxiv.ids import count_gaps, is_new_form
from papers.fetching.feeds import FeedReading
from papers.fetching.id_ranges import Blocks
from papers.fetching.run import Run
from papers.models import Block, Listing, Paper, SetAside, Source
from papers.storing.counting import count_listing, mark_none, news_begins

Status = Listing.Status

# New York time, on the listing's own day.
ONE_SOURCE_SUFFICES = time(6)
GIVE_UP = time(20)

TOLERANCE = 0.02
NO_PAPERS = "arXiv listed no papers on this day."


@dataclass
class Evidence:
    """How far each source was read in one attempt. Nothing is counted on an older reading."""

    at: datetime
    feeds: FeedReading = field(default_factory=FeedReading)
    harvested_since: date | None = None
    harvest_was_empty: bool = False
    counted_any: bool = False

    def harvest_covers(self, day: date) -> bool:
        return self.harvested_since is not None and self.harvested_since < day


@dataclass(frozen=True)
class IdCounts:
    """How many of the ids in a day's block are stored, set aside and missing."""

    stored: int
    set_aside: int
    missing: int

    @property
    def total(self) -> int:
        return self.stored + self.set_aside + self.missing

    @property
    def has_holes(self) -> bool:
        return self.missing > TOLERANCE * self.total


@dataclass(frozen=True)
class Verdict:
    status: Status
    reason: str = ""
    looks_like_holiday: bool = False
    only_source: Source | None = None  # Set if the other source did not confirm the listing.


def count_ids(day: date, blocks: Blocks) -> IdCounts:
    block, floor = blocks.on(day), blocks.floor(day)
    if block is None:
        return IdCounts(0, 0, 0)
    span = {"arxiv_id__gt": floor, "arxiv_id__lte": block.last_id}
    stored = set(Paper.objects.new_on(day).filter(**span).values_list("arxiv_id", flat=True))
    odd = set(SetAside.objects.filter(**span).values_list("arxiv_id", flat=True))
    odd = {arxiv_id for arxiv_id in odd - stored if arxiv_id and blocks.find(arxiv_id) is block}
    return IdCounts(len(stored), len(odd), count_gaps(filter(is_new_form, stored | odd), floor))


def decide_listings(run: Run, evidence: Evidence) -> dict[date, Verdict]:
    """Count or close what can be, oldest first. Return the verdict on each day that is left."""
    last_day = max([calendar.latest_announced_day(evidence.at), *run.blocks.days()])
    listings = {row.day: row for row in Listing.objects.filter(day__gte=run.first_day)}
    first_news = news_begins() or date.max
    left: dict[date, Verdict] = {}
    waits_for = None
    for day in calendar.listing_days(run.first_day, last_day):
        run.keep_going()
        status = listings[day].status if day in listings else Status.INCOMPLETE
        is_open = status == Status.INCOMPLETE
        if not is_open and day < (evidence.harvested_since or calendar.eastern_date(evidence.at)):
            continue
        id_counts = count_ids(day, run.blocks)
        if status != Status.COUNTED:
            verdict = _judge(day, id_counts, evidence, run.blocks, waits_for)
            if verdict.status == Status.COUNTED:
                count_day(run, day, history=day < first_news, source=verdict.only_source)
                evidence.counted_any = True
            elif verdict.status == Status.NONE:
                if mark_none(day, verdict.reason):
                    run.tell(f"No listing on {calendar.spell_day(day)}")
            elif is_open:
                left[day] = verdict
                Listing.objects.get_or_create(day=day)
                Listing.objects.filter(day=day, status=status).update(reason=verdict.reason)
                if day >= first_news:
                    waits_for = waits_for or day
            elif status == Status.NONE and id_counts.stored:
                left[day] = verdict  # Papers have come after all: keep trying, but hold nothing up.
        Listing.objects.filter(day=day).update(missing_ids=id_counts.missing)
    return left


def count_day(run: Run, day: date, *, history: bool, source: Source | None = None) -> None:
    """Count a listing. If one `source` alone supplied it, note that for the status page."""
    listing = count_listing(day, history=history)
    if source == Source.FEEDS:
        Listing.objects.filter(day=day).update(reason="From the Atom feeds alone.")
    elif source == Source.OAI and not history:
        Listing.objects.filter(day=day).update(reason="From OAI-PMH alone.")
    run.tell(f"Counted {calendar.spell_day(day)}: {listing.counted_papers:,} papers")


def _judge(
    day: date, id_counts: IdCounts, evidence: Evidence, blocks: Blocks, waits_for: date | None
) -> Verdict:
    block = blocks.on(day)
    if block is None:
        return _judge_empty(day, evidence, blocks)
    if waits_for:
        # Without the day before, a stale feed could not be told from a fresh one.
        return Verdict(Status.INCOMPLETE, f"It waits for {calendar.spell_day(waits_for)}.")
    if reason := _find_doubt(block, id_counts, evidence, blocks):
        return Verdict(Status.INCOMPLETE, reason)
    if not (block.harvested_id and evidence.harvest_covers(day)):
        return Verdict(Status.COUNTED, only_source=Source.FEEDS)
    by_feeds = evidence.feeds.highest_id(day, blocks)
    return Verdict(Status.COUNTED, only_source=None if by_feeds else Source.OAI)


def _find_doubt(block: Block, id_counts: IdCounts, evidence: Evidence, blocks: Blocks) -> str:
    """Return why a day that has papers cannot be counted yet, or "" if it can."""
    if id_counts.set_aside > max(FEW_ODD, TOLERANCE * id_counts.total) or not id_counts.stored:
        return f"{id_counts.set_aside:,} of its {id_counts.total:,} records were set aside."
    by_harvest = block.harvested_id if evidence.harvest_covers(block.day) else ""
    by_feeds = evidence.feeds.highest_id(block.day, blocks)
    holes = f"{id_counts.missing:,} of its {id_counts.total:,} ids are missing."

    if evidence.at >= calendar.eastern(block.day, ONE_SOURCE_SUFFICES):
        if by_harvest:
            return ""
        if by_feeds and not _follows_decided_day(block.day, blocks):
            return "The feeds alone are not enough until the listing before it is known."
        if by_feeds:
            # A feed with no entries may be a quiet field, or a late database.
            return holes if evidence.feeds.any_empty and id_counts.has_holes else ""
        return _describe_feeds(evidence, blocks, "Neither source has been read to its end.")

    if not by_harvest:
        return "OAI-PMH has not confirmed it yet."
    if not by_feeds:
        return _describe_feeds(evidence, blocks, "The feeds have not confirmed it yet.")
    if by_harvest != by_feeds:
        return f"OAI-PMH ends at {by_harvest}, but the feeds at {by_feeds}."
    return holes if id_counts.has_holes else ""


def _judge_empty(day: date, evidence: Evidence, blocks: Blocks) -> Verdict:
    had_papers_before = blocks.on(calendar.previous_listing_day(day)) is not None
    following = blocks.after(day)
    # An empty list is believed for one day only, so that an outage cannot pass for holidays.
    harvest_answered = evidence.harvest_covers(day) or (
        evidence.harvest_was_empty and had_papers_before
    )
    feeds_answered = evidence.feeds.answered or calendar.eastern_date(evidence.at) != day
    if calendar.may_be_holiday(day) and _feeds_skip(day, evidence, blocks):
        deadline = ONE_SOURCE_SUFFICES if harvest_answered else GIVE_UP
        if evidence.at >= calendar.eastern(day, deadline):
            return Verdict(Status.NONE, NO_PAPERS)
        reason = "arXiv has no papers for it yet, and often takes this day off."
        return Verdict(Status.INCOMPLETE, reason, looks_like_holiday=True)
    if not (harvest_answered and feeds_answered):
        return Verdict(Status.INCOMPLETE, "No papers have come for it yet.")
    if following and not following.harvested_id and count_ids(following.day, blocks).has_holes:
        return Verdict(Status.INCOMPLETE, "Later ids show that it had papers, but none has come.")
    if evidence.at >= calendar.eastern(day, GIVE_UP):
        return Verdict(Status.NONE, NO_PAPERS)
    is_quiet = evidence.harvest_covers(day) and not evidence.feeds.any_stale(blocks)
    return Verdict(
        Status.INCOMPLETE,
        _describe_feeds(evidence, blocks, "arXiv has no papers for it yet. It may be a holiday."),
        looks_like_holiday=is_quiet and had_papers_before,
    )


def _feeds_skip(day: date, evidence: Evidence, blocks: Blocks) -> bool:
    """Say whether today is that day and every feed is empty, or later ids leave no room for it."""
    if following := blocks.after(day):
        return bool(blocks.floor(day)) and not count_ids(following.day, blocks).has_holes
    is_today = calendar.eastern_date(evidence.at) == day
    return is_today and evidence.feeds.answered and not evidence.feeds.new_ids


def _follows_decided_day(day: date, blocks: Blocks) -> bool:
    previous = Listing.objects.filter(day=calendar.previous_listing_day(day))
    return bool(blocks.floor(day)) and previous.exclude(status=Status.INCOMPLETE).exists()


def _describe_feeds(evidence: Evidence, blocks: Blocks, otherwise: str) -> str:
    if evidence.feeds.any_stale(blocks):
        return "A feed still holds an earlier listing."
    if evidence.feeds.capped:
        return "A feed was cut short by arXiv's cap."
    return otherwise
