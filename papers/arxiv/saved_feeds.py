"""Entries of a daily feed, Atom or RSS, from an XML parser, which keeps every `<` and `&`."""

from xml.etree.ElementTree import Element

from papers.arxiv.atom import Entry, parse_entry
from papers.arxiv.dates import parse_moment

ATOM = "{http://www.w3.org/2005/Atom}"
ARXIV = "{http://arxiv.org/schemas/atom}"
DC = "{http://purl.org/dc/elements/1.1/}"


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
