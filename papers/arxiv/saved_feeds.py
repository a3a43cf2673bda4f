"""Parse a saved daily feed, Atom or RSS, with an XML parser, which keeps every `<` and `&`."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from xml.etree.ElementTree import Element

from papers.arxiv.atom import Entry, Feed, parse_entry
from papers.arxiv.dates import parse_moment
from papers.arxiv.ids import count_gaps, is_new_form
from papers.arxiv.records import Record

ATOM = "{http://www.w3.org/2005/Atom}"
ARXIV = "{http://arxiv.org/schemas/atom}"
DC = "{http://purl.org/dc/elements/1.1/}"

# About how many ids one listing takes, and how long after its month begins an id can be new.
LISTING_WIDTH = 2000
ID_MONTH = timedelta(days=35)


def parse_atom_entry(entry: Element) -> Entry:
    link = entry.find(f"{ATOM}link")
    return _parse(
        entry,
        published=text_of(entry, f"{ATOM}published"),
        categories=[category.get("term", "") for category in entry.iterfind(f"{ATOM}category")],
        id=text_of(entry, f"{ATOM}id"),
        link="" if link is None else link.get("href", ""),
        title=text_of(entry, f"{ATOM}title"),
        summary=text_of(entry, f"{ATOM}summary"),
    )


def parse_rss_item(item: Element, channel_date: str = "") -> Entry:
    return _parse(
        item,
        published=text_of(item, "pubDate") or channel_date,
        categories=[category.text or "" for category in item.iterfind("category")],
        id=text_of(item, "guid"),
        link=text_of(item, "link"),
        title=text_of(item, "title"),
        summary=text_of(item, "description"),
    )


def date_entries(entries: Sequence[Entry]) -> list[Record]:
    """Return the records of one day's feed.

    A cross-list just below the lowest new id is most likely new too. It gets the feed's day, but
    as an estimate, which counts in no listing.
    """
    records = Feed(list(entries), []).records()
    highest = max(filter(is_new_form, (record.arxiv_id for record in records)), default="")
    return [
        replace(record, listed_on=entry.day) if _is_recent(entry, highest) else record
        for entry, record in zip(entries, records, strict=True)
    ]


def _is_recent(entry: Entry, highest: str) -> bool:
    record = entry.record
    return (
        entry.announce_type == "cross"
        and record.version == 1
        and record.arxiv_id[:5] == highest[:5]
        and count_gaps([record.arxiv_id, highest]) < LISTING_WIDTH
        and entry.day - record.listed_on < ID_MONTH
    )


def text_of(element: Element, path: str) -> str:
    child = element.find(path)
    return "" if child is None else "".join(child.itertext()).strip()


def _parse(element: Element, published: str, categories: list[str], **fields: str) -> Entry:
    """Add what both dialects spell alike, and hand over under feedparser's names."""
    moment = parse_moment(published)
    creators = [creator.text or "" for creator in element.iterfind(f"{DC}creator")]
    return parse_entry(
        {
            **fields,
            "published_parsed": moment.timetuple() if moment else None,
            "tags": [{"term": category.strip()} for category in categories],
            "author": ", ".join(creators).strip(),
            "rights": text_of(element, f"{DC}rights") or None,
            "arxiv_announce_type": text_of(element, f"{ARXIV}announce_type"),
            "arxiv_doi": text_of(element, f"{ARXIV}DOI") or None,
            "arxiv_journal_reference": text_of(element, f"{ARXIV}journal_reference") or None,
        }
    )
