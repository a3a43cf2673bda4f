"""Parse arXiv's daily Atom feeds. Not the RSS ones: feedparser drops words from those."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from io import BytesIO
from typing import Any

import feedparser

from papers.arxiv.checks import BadReplyError, OddRecordError, check_record, mend_xml, require_id
from papers.arxiv.ids import estimate_day, is_new_form
from papers.arxiv.records import Record
from papers.models import DaySource

# A feed of this many entries has silently dropped others, new papers first.
CAP = 2000

_PREFIX = re.compile(r"\s*arXiv:\S+\s+Announce Type:\s*\S+\s+Abstract:\s?")


@dataclass(frozen=True, slots=True)
class Entry:
    """One entry. `day` is the feed's, which is the record's only if the paper is new."""

    record: Record
    day: date
    announce_type: str

    def as_new(self) -> Record:
        return replace(self.record, listed_on=self.day, day_source=DaySource.OBSERVED)


@dataclass(frozen=True)
class Feed:
    entries: list[Entry]
    odd: list[OddRecordError]

    @property
    def is_capped(self) -> bool:
        return len(self.entries) + len(self.odd) >= CAP

    def records(self) -> list[Record]:
        """Return the records. A cross-list counts as new if its id is above a new paper's."""
        new = [e.record.arxiv_id for e in self.entries if e.announce_type == "new"]
        lowest = min(filter(is_new_form, new), default=None)
        return [
            entry.as_new()
            if lowest and is_new_form(entry.record.arxiv_id) and entry.record.arxiv_id >= lowest
            else entry.record
            for entry in self.entries
        ]


def parse_feed(body: bytes) -> Feed:
    # Given bare bytes, feedparser would try them as a file name.
    parsed = feedparser.parse(
        BytesIO(mend_xml(body)), sanitize_html=False, resolve_relative_uris=False
    )
    if not parsed.get("version", "").startswith("atom"):
        raise BadReplyError("it is not an Atom feed")
    if parsed.bozo:
        raise BadReplyError("it is cut off, or is not well-formed XML")
    if (title := parsed.feed.get("title", "")).startswith("Feed error"):
        raise BadReplyError(f"it is an error reply ({title[:200]})")
    feed = Feed([], [])
    for entry in parsed.entries:
        try:
            feed.entries.append(parse_entry(entry))
        except OddRecordError as error:
            feed.odd.append(error)
    return feed


def parse_entry(entry: Mapping[str, Any]) -> Entry:
    """Read one entry, as feedparser gives it. Raise `OddRecordError` if it is unfit."""
    arxiv_id, version = require_id(entry.get("id", ""), entry.get("link", ""))
    if not (published := entry.get("published_parsed")):
        raise OddRecordError("it has no date", arxiv_id)
    # Midnight in New York falls on the same date in UTC.
    day = date(*published[:3])
    announce_type = entry.get("arxiv_announce_type", "")
    is_new = announce_type == "new"
    summary = entry.get("summary", "")
    prefix = _PREFIX.match(summary)
    record = Record(
        arxiv_id=arxiv_id,
        version=version or 1,
        title=entry.get("title", ""),
        abstract=summary[prefix.end() if prefix else 0 :].strip(),
        authors=entry.get("author", ""),
        categories=tuple(tag["term"] for tag in entry.get("tags", []) if tag.get("term")),
        listed_on=day if is_new else min(day, estimate_day(arxiv_id)),
        day_source=DaySource.OBSERVED if is_new else DaySource.ESTIMATED,
        doi=entry.get("arxiv_doi"),
        journal_ref=entry.get("arxiv_journal_reference"),
        licence=entry.get("rights"),
        second_hand=True,
    )
    return Entry(check_record(record), day, announce_type)
