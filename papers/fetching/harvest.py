"""Harvest OAI-PMH: read and store every record changed since a day, page by page."""

from collections.abc import Iterator
from datetime import date

from django.utils import timezone

from papers.arxiv import calendar
from papers.arxiv.oai import Page
from papers.fetching import filing
from papers.fetching.errors import ArxivError
from papers.fetching.run import Run
from papers.models import DaySource, Source


class NoRecordsError(ArxivError):
    """The list was empty, although it began on a day that had papers."""


def harvest(run: Run, since: date, activity: str) -> date:
    """Store every record changed since a day. Return the day from which all has been read.

    That is earlier than `since` if an unfinished harvest was taken up. It resumes by datestamp,
    as a resumption token is an offset, and goes wrong once the list has changed.
    """
    state, start = run.state, since
    if state.harvest_since and state.harvest_reached and state.harvest_since <= since:
        # Asking for today alone, too early, would have "no records" cached all day.
        newest = calendar.latest_announced_day(timezone.now())
        start = min(state.harvest_reached, calendar.previous_listing_day(newest))
        since = state.harvest_since
        start = max(start, since)
    state.record(harvest_since=since, harvest_reached=start)
    run.report(activity, _fraction(since, start))

    reached, in_order, records = start, True, 0
    for page in _read_pages(run, start):
        _store_page(run, page, run.first_day, keep_older=True)
        stamps = [reached, *(item.datestamp for item in page.items)]
        in_order = in_order and stamps == sorted(stamps)
        reached, records = max(stamps), records + len(page.items)
        state.record(harvest_reached=reached if in_order else start)
        if page.token:
            line = f"{activity}: {records:,} records, up to {calendar.spell_day(reached)}"
            run.report(line, _fraction(since, reached))
    filing.correct_days(run, since)
    state.record(harvest_since=None, harvest_reached=None)
    return since


def harvest_newest(run: Run, since: date) -> None:
    """Store the latest days first, so that readers need not wait for the back-fill."""
    run.report("Fetching the newest listing")
    for page in _read_pages(run, since):
        _store_page(run, page, max(since + calendar.DAY, run.first_day), keep_older=False)


def harvest_span(run: Run, since: date, until: date) -> None:
    """Store the records last changed between two days. Later ones must have been read before."""
    for page in _read_pages(run, since, until=until.isoformat()):
        _store_page(run, page, run.first_day, keep_older=True)
    filing.correct_days(run, since, until)


def _read_pages(run: Run, since: date, **more: str) -> Iterator[Page]:
    query = {"metadataPrefix": "arXivRaw", "from": since.isoformat(), **more}
    page = run.client.read_records(verb="ListRecords", **query)
    if not (page.items or page.odd):
        raise NoRecordsError(f"it has no records since {calendar.spell_day(since)}")
    yield page
    tokens = set()
    while page.token:
        if page.token in tokens:
            raise ArxivError("its pages run in a circle")
        tokens.add(page.token)
        run.between_pages()
        page = run.client.read_records(verb="ListRecords", resumptionToken=page.token)
        yield page


def _store_page(run: Run, page: Page, first_day: date, *, keep_older: bool) -> None:
    blocks = run.blocks
    stamps = {item.record.arxiv_id: item.datestamp for item in page.items}
    # A harvest opens with older papers that were revised, and those are rightly far apart.
    leaps = {each for each in blocks.record_reply(stamps) if stamps[each] >= first_day}
    filing.set_aside_leaps(Source.OAI, leaps)
    items = [item for item in page.items if item.record.arxiv_id not in leaps]
    for item in items:
        if item.record.version == 1:
            blocks.anchor(item.record.arxiv_id, item.datestamp)
    for arxiv_id in [i.record.arxiv_id for i in items] + [e.arxiv_id for e in page.odd]:
        if arxiv_id:
            blocks.note_harvested(arxiv_id)
    blocks.save()

    records = [item.record for item in items] + filing.salvage(page.odd)
    dated = [filing.with_day(record, blocks, first_day) for record in records]
    wanted = [r for r in dated if keep_older or r.day_source > DaySource.ESTIMATED]
    filing.store(run, Source.OAI, wanted)
    filing.set_aside(Source.OAI, page.odd)


def _fraction(since: date, reached: date) -> float:
    days = (timezone.now().date() - since).days + 1
    return min(1, (reached - since).days / max(days, 1))
