"""Store fetched papers under their listing days, and correct those days as more is learnt."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from papers.arxiv import calendar
from papers.arxiv.checks import OddRecordError
from papers.arxiv.records import Record
from papers.fetching.id_ranges import Blocks
from papers.fetching.run import Run
from papers.models import Block, DaySource, Paper, SetAside, Source
from papers.storing import ingest
from papers.storing.counting import news_begins

# How far into a block's end to look for its latest submission, past any held in moderation.
EDGE = 20


def with_day(record: Record, blocks: Blocks, first_day: date) -> Record:
    """Give a record the day of its block. Before `first_day` it belongs to no listing."""
    block = blocks.find(record.arxiv_id)
    if block and block.day >= first_day:
        is_observed = record.day_source == DaySource.OBSERVED and record.listed_on == block.day
        source = DaySource.OBSERVED if is_observed else DaySource.DERIVED
        return replace(record, listed_on=block.day, day_source=source)
    # The oldest block has no known start: it also gathers older papers.
    day = block.day if block and blocks.before(block.day) else record.listed_on
    day = min(day, calendar.previous_listing_day(first_day))
    return replace(record, listed_on=day, day_source=DaySource.ESTIMATED)


def store(run: Run, source: Source, records: Sequence[Record]) -> None:
    first_news = news_begins() or date.max
    for start in range(0, len(records), ingest.BATCH):
        batch = records[start : start + ingest.BATCH]
        run.keep_going()
        ids = [record.arxiv_id for record in batch]
        if (mended := SetAside.objects.filter(source=source, arxiv_id__in=ids)).exists():
            mended.delete()
        for news in (False, True):
            part = [record for record in batch if (record.listed_on >= first_news) == news]
            tally = ingest.store_papers(part, news=news)
            run.log.added += tally.added
            run.log.updated += tally.updated
            set_aside(source, [OddRecordError(why, r.arxiv_id) for r, why in tally.refused])


def salvage(odd: Sequence[OddRecordError]) -> list[Record]:
    """Return what can be shown of odd records, for papers that are not stored yet."""
    records = [error.salvage for error in odd if error.salvage]
    held = held_ids([record.arxiv_id for record in records])
    return [record for record in records if record.arxiv_id not in held]


def set_aside(source: Source, odd: Sequence[OddRecordError]) -> None:
    for error in odd:
        SetAside.objects.update_or_create(
            arxiv_id=error.arxiv_id,
            source=source,
            reason=error.reason[:300],
            defaults={"seen_at": timezone.now()},
        )


def set_aside_leaps(source: Source, ids: Iterable[str]) -> None:
    """Set aside ids that are too high, under no id: `count_ids` would count the gap below each."""
    reason = "its id, {}, is far above every other of its day"
    set_aside(source, [OddRecordError(reason.format(arxiv_id)) for arxiv_id in sorted(ids)])


def held_ids(ids: Sequence[str]) -> set[str]:
    return set(Paper.objects.filter(arxiv_id__in=ids).values_list("arxiv_id", flat=True))


def correct_days(run: Run, since: date, until: date = date.max) -> None:
    """Fix where each block ends, and move misfiled papers. Call it after a whole harvest."""
    days = [day for day in run.blocks.days() if since <= day <= until]
    for day in days:
        if (block := run.blocks.on(day)) and (last_id := _true_end(block, run.blocks.after(day))):
            run.blocks.record_listed_by(last_id, day)
            run.blocks.note_harvested(last_id)
    run.blocks.save()
    for day in days:
        if block := run.blocks.on(day):
            _gather(run, block)


def _true_end(block: Block, following: Block | None) -> str | None:
    """Return a later last id for a block, if papers at its end lost their datestamp by revision.

    Ids follow the time of submission, except that papers held in moderation come early. So a
    block ends with the paper that came closest to its cut-off.
    """
    if following is None:
        return None
    if Paper.objects.filter(
        arxiv_id=block.last_id, listed_on=block.day, day_source=DaySource.OBSERVED
    ).exists():
        return None
    end = _between("", block.last_id).order_by("-arxiv_id")[:EDGE]
    latest = end.aggregate(at=Max("submitted_at"))["at"]
    last_id = None
    doubtful = _between(block.last_id, following.last_id).order_by("arxiv_id")
    for arxiv_id, submitted in doubtful.values_list("arxiv_id", "submitted_at")[: EDGE * 10]:
        if arxiv_id == following.first_id or not (latest and submitted):
            break
        if submitted >= calendar.cut_off_at(block.day):
            break
        if submitted > latest:
            last_id, latest = arxiv_id, submitted
    return last_id


def _gather(run: Run, block: Block) -> None:
    """Move to a block's day the papers that are in its range of ids, but filed elsewhere."""
    floor = run.blocks.floor(block.day)
    is_stray = Q(listed_on__gt=block.day, day_source__gt=DaySource.ESTIMATED)
    if floor and block.day >= run.first_day:
        is_stray |= Q(day_source=DaySource.ESTIMATED)  # Stored before this day was wanted.
    elif floor:
        # A block whose start is known gives a better estimate than the time of submission did.
        is_stray |= Q(day_source=DaySource.ESTIMATED) & ~Q(listed_on=block.day)
    strays = _between(floor, block.last_id).filter(is_stray, counted=False)
    ids = [pk for pk, arxiv_id in strays.values_list("pk", "arxiv_id") if run.blocks.find(arxiv_id)]
    source = DaySource.DERIVED if block.day >= run.first_day else DaySource.ESTIMATED
    for start in range(0, len(ids), ingest.BATCH):
        run.keep_going()
        ingest.refile(ids[start : start + ingest.BATCH], block.day, source)


def _between(floor: str, last_id: str) -> QuerySet[Paper]:
    return Paper.objects.filter(arxiv_id__gt=floor, arxiv_id__lte=last_id)
