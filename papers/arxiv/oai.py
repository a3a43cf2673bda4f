"""Parse arXiv's OAI-PMH replies, in the `arXivRaw` format."""

from dataclasses import dataclass, field
from datetime import date, datetime
from xml.etree.ElementTree import Element, ParseError, fromstring

from papers.arxiv.checks import BadReplyError, OddRecordError, check_record, mend_xml, require_id
from papers.arxiv.dates import parse_moment
from papers.arxiv.ids import estimate_day
from papers.arxiv.records import Record
from papers.models import DaySource

OAI = "{http://www.openarchives.org/OAI/2.0/}"
RAW = "{http://arxiv.org/OAI/arXivRaw/}"

# The protocol's ways of saying "nothing".
EMPTY = {"noRecordsMatch", "idDoesNotExist"}


@dataclass(frozen=True, slots=True)
class Item:
    """A record, whose day is an estimate, and the day of its last change of any kind."""

    record: Record
    datestamp: date


@dataclass(frozen=True)
class Page:
    """One page of records. `token` asks for the next page, and is empty on the last."""

    items: list[Item] = field(default_factory=list)
    odd: list[OddRecordError] = field(default_factory=list)
    token: str = ""


def parse_page(body: bytes) -> Page:
    """Read a reply to ListRecords or GetRecord."""
    if b"<OAI-PMH" not in body[:2000] or b"<!DOCTYPE" in body[:2000]:
        raise BadReplyError("it is not an OAI-PMH reply")
    try:
        root = fromstring(mend_xml(body))
    except (ParseError, LookupError, ValueError) as error:
        raise BadReplyError("it is cut off, or is not well-formed XML") from error
    if (refusal := root.find(f"{OAI}error")) is not None:
        if refusal.get("code") in EMPTY:
            return Page()
        raise BadReplyError(f"it is an error reply ({refusal.get('code', '')[:80]})")
    if root.find(f"{OAI}ListRecords") is None and root.find(f"{OAI}GetRecord") is None:
        raise BadReplyError("it holds no list of records")
    page = Page(token=root.findtext(f"*/{OAI}resumptionToken", "").strip())
    for element in root.iterfind(f"*/{OAI}record"):
        try:
            page.items.append(parse_record(element))
        except OddRecordError as error:
            page.odd.append(error)
    return page


def parse_record(element: Element) -> Item:
    """Read one `<record>`. Raise `OddRecordError` if it is unfit."""
    arxiv_id, _ = require_id(element.findtext(f"{OAI}header/{OAI}identifier", ""))
    raw = element.find(f"{OAI}metadata/{RAW}arXivRaw")
    if raw is None:
        raise OddRecordError("it is deleted, or is not in the arXivRaw format", arxiv_id)
    try:
        datestamp = date.fromisoformat(element.findtext(f"{OAI}header/{OAI}datestamp", "")[:10])
    except ValueError:
        raise OddRecordError("it has no datestamp", arxiv_id) from None

    def text(name: str) -> str:
        return raw.findtext(f"{RAW}{name}", "").strip()

    versions = raw.findall(f"{RAW}version")
    submitted = _submitted_at(versions[0]) if versions else None
    record = Record(
        arxiv_id=arxiv_id,
        version=_number(versions[-1], default=len(versions)) if versions else 1,
        title=text("title"),
        abstract=text("abstract"),
        authors=text("authors"),
        categories=tuple(text("categories").split()),
        listed_on=min(datestamp, estimate_day(arxiv_id, submitted)),
        day_source=DaySource.ESTIMATED,
        comments=text("comments"),
        doi=text("doi"),
        journal_ref=text("journal-ref"),
        licence=text("license"),
        submitted_at=submitted,
        revised_at=_submitted_at(versions[-1]) if len(versions) > 1 else None,
        withdrawn=bool(versions) and "I" in versions[-1].findtext(f"{RAW}source_type", ""),
    )
    return Item(check_record(record), datestamp)


def _number(version: Element, default: int) -> int:
    digits = version.get("version", "").removeprefix("v")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else default


def _submitted_at(version: Element) -> datetime | None:
    return parse_moment(version.findtext(f"{RAW}date", ""))
