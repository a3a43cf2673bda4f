"""Recognise a file of papers by its content, and read its records. Needs no database."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO
from xml.etree.ElementTree import Element

from papers.arxiv import atom, oai
from papers.arxiv.checks import BadReplyError, OddRecordError
from papers.arxiv.query_api import OPENSEARCH, parse_result
from papers.arxiv.records import Record
from papers.arxiv.saved_feeds import ARXIV, ATOM, date_entries, parse_atom_entry, parse_rss_item
from papers.arxiv.snapshot import parse_object
from papers.importing.json_values import read_values
from papers.importing.problems import BadFileError, Refusal
from papers.importing.streams import read_text
from papers.importing.xml_elements import read_elements

FORMATS = "Atom, RSS, a query API reply, OAI-PMH or JSON lines"

_ROOTS = {f"{ATOM}feed", "rss", f"{oai.OAI}OAI-PMH"}
_RECORDS = {f"{ATOM}entry", "item", f"{oai.OAI}record"}
_FACTS = {
    *("title", "pubDate", f"{ATOM}title", f"{oai.OAI}error", f"{oai.OAI}request"),
    *(f"{OPENSEARCH}{name}" for name in ("totalResults", "startIndex", "itemsPerPage")),
}
_WEB_PAGE = re.compile(r"<(!doctype\s+html|html|head|body)\b", re.IGNORECASE)
_ERROR_TEXT = re.compile(r"rate exceeded|(HTTP/[\d.]+ )?[45]\d\d\b|error\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Found:
    line: int
    record: Record


def read_papers(stream: IO[bytes]) -> Iterator[Found | Refusal]:
    """Yield every record. If the file is bad, raise `BadFileError` after the last whole one."""
    text = read_text(stream)
    head = next(text)
    chunks = chain([head], text)
    start = head.lstrip("\ufeff \t\n")
    if not start and not any(chunk.strip() for chunk in chunks):
        raise BadFileError("it is empty")
    if start.startswith("<"):
        if _WEB_PAGE.search(start.partition("<entry")[0].partition("<item")[0]):
            title = re.search(r"<(?:title|h1)>([^<]{1,200})<", start, re.IGNORECASE)
            named = f" ({title[1].strip()!r})" if title else ""
            raise BadFileError(f"it is an HTML page{named}, most likely an error reply")
        yield from _read_xml(chunks)
    # A first line may be damaged, or be a comment, like any other.
    elif re.search(r'^\s*(\{\s*"|\[\s*[{\]])', start, re.MULTILINE) or start[:1] in ("{", "["):
        yield from _read_json(start, chunks)
    elif _ERROR_TEXT.match(start):
        raise BadFileError(f"it is an error reply ({start.splitlines()[0][:200]!r})")
    else:
        raise BadFileError(f"it is not {FORMATS}: it starts with {start[:40]!r}")


def _read_json(head: str, chunks: Iterator[str]) -> Iterator[Found | Refusal]:
    for item in read_values(head, chunks):
        if isinstance(item, Refusal):
            yield item
            continue
        line, value = item
        if line == 1 and isinstance(value, dict) and "error" in value and "id" not in value:
            raise BadFileError(f"it is an error reply ({str(value['error'])[:200]!r})")
        try:
            yield Found(line, parse_object(value))
        except OddRecordError as error:
            yield Refusal(line, error.reason, error.arxiv_id)


def _read_xml(chunks: Iterator[str]) -> Iterator[Found | Refusal]:
    reply = _Reply()
    try:
        for line, element in read_elements(chunks, _RECORDS | _FACTS):
            if element.tag in _RECORDS:
                yield from reply.read_record(line, element)
            elif element.tag in _FACTS:
                reply.note_fact(element)
            elif element.tag in _ROOTS:
                yield from reply.finish()
                reply = _Reply()
            else:
                name = element.tag.rpartition("}")[2][:40]
                raise BadFileError(f"it is XML (<{name}>), but not {FORMATS}")
    except (BadFileError, BadReplyError) as error:
        yield from reply.release_entries()
        raise BadFileError(str(error)) from error
    yield from reply.finish()


class _Reply:
    """One XML document, as far as it has been read."""

    def __init__(self) -> None:
        self.facts: dict[str, str] = {}
        self.has_records = False
        # Whether a cross-list is new depends on the rest of its day's feed, so entries wait here.
        self.entries: list[tuple[int, atom.Entry]] = []

    def note_fact(self, element: Element) -> None:
        name, text = element.tag.rpartition("}")[2], (element.text or "").strip()
        self.facts[name] = text
        if name == "title" and text.startswith("Feed error"):
            raise BadFileError(f"it is an error reply ({text[:200]!r})")
        if name == "error" and (code := element.get("code", "")) != "noRecordsMatch":
            raise BadFileError(f"it is an error reply ({f'{code}: {text}'[:200]!r})")
        if name == "request" and element.get("verb", "GetRecord") not in (
            "GetRecord",
            "ListRecords",
        ):
            raise BadFileError("it is an OAI-PMH reply, but not to ListRecords or GetRecord")

    def read_record(self, line: int, element: Element) -> Iterator[Found | Refusal]:
        self.has_records = True
        try:
            if element.tag == f"{oai.OAI}record":
                yield Found(line, oai.parse_record(element).record)
            elif element.tag == "item":
                yield from self._hold(line, parse_rss_item(element, self.facts.get("pubDate", "")))
            elif self._is_from_feed(element):
                yield from self._hold(line, parse_atom_entry(element))
            else:
                yield Found(line, parse_result(element))
        except OddRecordError as error:
            yield Refusal(line, error.reason, error.arxiv_id)

    def release_entries(self) -> Iterator[Found]:
        held, self.entries = self.entries, []
        records = date_entries([entry for _, entry in held])
        for (line, _), record in zip(held, records, strict=True):
            yield Found(line, record)

    def finish(self) -> Iterator[Found]:
        yield from self.release_entries()
        total, start = self._number("totalResults"), self._number("startIndex")
        if not self.has_records and total > start and self._number("itemsPerPage"):
            raise BadFileError(f"it is an error reply: an empty page amid {total:,} results")

    def _is_from_feed(self, entry: Element) -> bool:
        is_announced = entry.find(f"{ARXIV}announce_type") is not None
        return is_announced or entry.findtext(f"{ATOM}id", "").strip().startswith("oai:")

    def _hold(self, line: int, entry: atom.Entry) -> Iterator[Found]:
        if self.entries and (entry.day != self.entries[0][1].day or len(self.entries) >= atom.CAP):
            yield from self.release_entries()
        self.entries.append((line, entry))

    def _number(self, name: str) -> int:
        digits = self.facts.get(name, "")
        return int(digits) if re.fullmatch(r"[0-9]{1,12}", digits) else 0
