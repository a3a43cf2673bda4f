"""Fetch one paper by its id. This waits on arXiv, so views use `paper_requests` instead."""

import time
from contextlib import closing
from dataclasses import replace
from datetime import date

from papers.arxiv import calendar
from papers.arxiv.checks import OddRecordError
from papers.arxiv.oai import Item
from papers.fetching import alerts, filing
from papers.fetching.client import Client
from papers.fetching.errors import ArxivError, ForbiddenError
from papers.fetching.id_ranges import Blocks
from papers.models import FetchState, Paper, Source
from papers.storing.ingest import store_papers

# In seconds, for the turn and the reply together.
LONGEST_WAIT = 15


def fetch_paper(arxiv_id: str) -> Paper | None:
    """Fetch and store a paper, or return None if arXiv has no such id.

    Raise `ArxivError`, with a sentence for the reader, if arXiv cannot be had. The paper's day is
    stored as an estimate, so it joins no listing and never counts. Call it outside a transaction.
    """
    if paper := Paper.objects.filter(arxiv_id=arxiv_id).first():
        return paper
    state = FetchState.objects.load()
    if state.forbidden or state.is_paused:
        raise ArxivError("arXiv has asked this site to send no requests for now.")
    deadline = time.monotonic() + LONGEST_WAIT

    def check_deadline() -> None:
        if time.monotonic() > deadline:
            raise ArxivError(f"it took over {LONGEST_WAIT} seconds")

    try:
        with closing(Client(check_deadline, for_reader=True)) as client:
            page = client.read_records(
                verb="GetRecord", identifier=f"oai:arXiv.org:{arxiv_id}", metadataPrefix="arXivRaw"
            )
    except ArxivError as error:
        message = f"The paper could not be fetched from arXiv: {error}."
        if isinstance(error, ForbiddenError):
            alerts.record_forbidden(state, message)
        raise ArxivError(message) from error

    items = [item for item in page.items if item.record.arxiv_id == arxiv_id]
    tally = store_papers(replace(item.record, listed_on=_estimate_day(item)) for item in items)
    if odd := page.odd + [OddRecordError(reason, arxiv_id) for _, reason in tally.refused]:
        filing.set_aside(Source.OAI, odd)
        raise ArxivError(f"arXiv's record of the paper cannot be used, as {odd[0].reason}.")
    return Paper.objects.filter(arxiv_id=arxiv_id).first()


def _estimate_day(item: Item) -> date:
    """Estimate a paper's day by its id if possible, since moderation can hold it for weeks."""
    blocks, record = Blocks.load(), item.record
    blocks.record_listed_by(record.arxiv_id, item.datestamp)
    block = blocks.find(record.arxiv_id)
    if block and blocks.before(block.day):
        return block.day
    return min(record.listed_on, calendar.listing_day_by(item.datestamp))
