"""A small arXiv on loopback: the Atom feeds and OAI-PMH, with faults on demand.

Import the `arxiv` fixture, publish some days, and fetch:

    arxiv.publish(MONDAY, 5)
    arxiv.publish(TUESDAY, [{"abstract": "An agent.", "categories": "cs.DC cs.OS"}])
    arxiv.fail("503", on="oai", after=1, times=2)

Like arXiv, it shows a day in OAI-PMH from 22:30 New York time on the evening before, and in the
feeds only on the day itself. It follows time-machine, unless `arxiv.now` is set. A site in a
subprocess needs `arxiv.environment`.
"""

import gzip
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape
from zoneinfo import ZoneInfo

import pytest

NEW_YORK = ZoneInfo("America/New_York")
DAY = timedelta(days=1)


def new_york(day, hour=0, minute=0):
    return datetime(day.year, day.month, day.day, hour, minute, tzinfo=NEW_YORK)


def weekday_before(day):
    return day - DAY * (3 if day.weekday() == 0 else 1)


@dataclass(frozen=True)
class Entry:
    """A paper as it stood on `changed_on`. A title of None is left out of replies."""

    id: str
    listed_on: date
    changed_on: date
    sent: tuple  # When each version was submitted.
    title: str | None = "A Toy Result"
    abstract: str = "We prove a toy result."
    authors: str = "Ann Lemma, Bo Quux"
    categories: str = "cs.DC"
    comments: str = ""
    withdrawn: bool = False


@dataclass
class Fault:
    name: str
    on: str
    after: int
    times: int
    headers: dict = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    source: str
    path: str
    query: dict
    agent: str
    accept: str
    at: float


class Arxiv(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.environment = {
            "ARXIV_FEED_URL": self.url,
            "ARXIV_OAI_URL": f"{self.url}/oai",
            "ARXIV_DELAY": "0",
        }
        self.now = None
        self.sends_date = True
        self.page_size = 100
        self.feed_cap = 2000
        self.withheld = {"feed": set(), "oai": set()}
        self.requests = []
        self.closing = Event()
        self._entries, self._faults, self._last_number = [], [], Counter()

    def __enter__(self):
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def publish(self, day, papers=5):
        """List some plain papers, or one for each dict of `Entry` fields. Return their ids.

        Publish days in order, since ids run on. `submitted` overrides the time of submission.
        """
        papers = [{}] * papers if isinstance(papers, int) else papers
        cut_off = new_york(weekday_before(day), 14)
        month, ids = f"{cut_off:%y%m}", []
        for index, given in enumerate(papers):
            fields = dict(given)
            if "id" not in fields:
                self._last_number[month] += 1
                fields["id"] = f"{month}.{self._last_number[month]:05}"
            sent = fields.pop("submitted", cut_off - timedelta(seconds=len(papers) - index))
            self._entries.append(Entry(listed_on=day, changed_on=day, sent=(sent,), **fields))
            ids.append(fields["id"])
        return ids

    def touch(self, arxiv_id, day, **changes):
        """Change a paper without a new version, as a late cross-list does."""
        entry = next(entry for entry in reversed(self._entries) if entry.id == arxiv_id)
        self._entries.append(replace(entry, changed_on=day, **changes))

    def revise(self, arxiv_id, day, **changes):
        entry = next(entry for entry in reversed(self._entries) if entry.id == arxiv_id)
        self.touch(arxiv_id, day, sent=(*entry.sent, new_york(weekday_before(day), 9)), **changes)

    def fail(self, name, on="all", after=0, times=-1, headers=None):
        """Spoil replies from "feed", "oai" or "all", letting `after` of them pass first.

        `name` is an HTTP status, or: html, blank, cut, drop, hang, drip, huge, bomb, empty, stale.
        """
        self._faults.append(Fault(str(name), on, after, times, headers or {}))

    def withhold(self, ids, on="all"):
        for source in self.withheld:
            if on in (source, "all"):
                self.withheld[source].update(ids)

    def recover(self):
        self._faults.clear()
        self.withheld = {"feed": set(), "oai": set()}

    def truth(self):
        """The ids of each day that has been published."""
        days = {}
        for entry in self._entries:
            days.setdefault(entry.listed_on, set()).add(entry.id)
        return days

    def next_fault(self, source):
        for fault in self._faults:
            if fault.on in (source, "all") and fault.times:
                if not fault.after:
                    fault.times -= 1
                    return fault
                fault.after -= 1
        return Fault("", source, 0, 0)

    def feed(self, names, fault):
        today = self.local_now().date()
        day = weekday_before(today) if fault == "stale" else today
        items = []
        for entry in self._as_of(day, "feed"):
            hits = [bool({c, c.split(".")[0]} & set(names)) for c in entry.categories.split()]
            if entry.changed_on == day and any(hits) and fault != "empty":
                if entry.listed_on == day:
                    kind = "new" if hits[0] else "cross"
                else:
                    kind = "replace" if len(entry.sent) > 1 else "cross"
                items.append((kind != "new", entry.id, atom_entry(entry, kind, today)))
        return atom_feed("".join(xml for *_, xml in sorted(items)[-self.feed_cap :]))

    def oai(self, query, fault):
        day = (self.local_now() + timedelta(minutes=90)).date()
        entries = self._as_of(weekday_before(day) if fault == "stale" else day, "oai")
        if query["verb"] == "GetRecord":
            found = [e for e in entries if query["identifier"] == f"oai:arXiv.org:{e.id}"]
            if not found:
                return oai_reply('<error code="idDoesNotExist"/>')
            return oai_reply(f"<GetRecord>{oai_record(found[0])}</GetRecord>")
        asked = query.get("resumptionToken") or query["from"] + query.get("until", "")
        span, _, skip = asked.partition("|")
        since, until = span[:10], span[10:] or "9999"
        entries = [entry for entry in entries if since <= entry.changed_on.isoformat() <= until]
        entries.sort(key=lambda entry: (entry.changed_on, entry.id))
        end = int(skip or 0) + self.page_size
        page = entries[end - self.page_size : end]
        if not page or fault == "empty":
            return oai_reply('<error code="noRecordsMatch"/>')
        token = f"<resumptionToken>{span}|{end}</resumptionToken>" if entries[end:] else ""
        return oai_reply(f"<ListRecords>{''.join(map(oai_record, page))}{token}</ListRecords>")

    def local_now(self):
        return (self.now or datetime.now(UTC)).astimezone(NEW_YORK)

    def _as_of(self, day, source):
        latest = {entry.id: entry for entry in self._entries if entry.changed_on <= day}
        return [entry for entry in latest.values() if entry.id not in self.withheld[source]]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        arxiv, url = self.server, urlsplit(self.path)
        source, query = "oai" if url.path == "/oai" else "feed", dict(parse_qsl(url.query))
        agent, accept = self.headers["User-Agent"], self.headers["Accept"]
        arxiv.requests.append(Request(source, url.path, query, agent, accept, time.monotonic()))
        fault = arxiv.next_fault(source)
        if source == "oai":
            body = arxiv.oai(query, fault.name)
        else:
            body = arxiv.feed(url.path.removeprefix("/atom/").split("+"), fault.name)
        with suppress(ConnectionError):
            self.answer(body, fault)

    def answer(self, body, fault):
        closing = self.server.closing
        match fault.name:
            case status if status.isdigit():
                self.send(b"Rate exceeded.", int(status), fault.headers)
            case "html":
                self.send(b"<!DOCTYPE html><html><body>Down for repairs.</body></html>")
            case "blank":
                self.send(b"")
            case "cut":
                self.send(body[: len(body) * 2 // 3])
            case "drop":
                self.send(body[:50], headers={"Content-Length": len(body)})
            case "hang":
                closing.wait()
            case "drip":
                self.wfile.write(b"HTTP/1.0 200 OK\r\nX-Slow: ")
                while not closing.wait(0.05):
                    self.wfile.write(b"z")
            case "huge":
                self.send(body + b" " * 3_000_000)
            case "bomb":
                packed = gzip.compress(body + b" " * 3_000_000)
                self.send(packed, headers={"Content-Encoding": "gzip"})
            case _:
                self.send(gzip.compress(body, 1), headers={"Content-Encoding": "gzip"})

    def send(self, body, status=200, headers=None):
        self.send_response_only(status)
        usual = {"Content-Length": len(body)}
        if self.server.sends_date:
            usual["Date"] = format_datetime(self.server.local_now().astimezone(UTC), usegmt=True)
        for name, value in (usual | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


def element(name, text):
    return "" if text is None else f"<{name}>{escape(text)}</{name}>"


def atom_entry(entry, kind, day):
    name = f"{entry.id}v{len(entry.sent)}"
    return (
        f"<entry><id>oai:arXiv.org:{name}</id>{element('title', entry.title)}"
        + element("summary", f"arXiv:{name} Announce Type: {kind} \nAbstract: {entry.abstract}")
        + "".join(f'<category term="{code}"/>' for code in entry.categories.split())
        + element("published", new_york(day).isoformat())
        + element("arxiv:announce_type", kind)
        + element("dc:creator", entry.authors)
        + "</entry>"
    )


def atom_feed(entries):
    return (
        '<?xml version="1.0" encoding="UTF-8"?><feed xmlns="http://www.w3.org/2005/Atom" '
        'xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<title>Updates</title>{entries}</feed>"
    ).encode()


def oai_record(entry):
    versions = "".join(
        f'<version version="v{number}">'
        + element("date", format_datetime(sent.astimezone(UTC), usegmt=True))
        + element("source_type", "I" if entry.withdrawn and number == len(entry.sent) else "D")
        + "</version>"
        for number, sent in enumerate(entry.sent, 1)
    )
    names = ("id", "title", "authors", "categories", "comments", "abstract")
    return (
        f"<record><header><identifier>oai:arXiv.org:{entry.id}</identifier>"
        f"<datestamp>{entry.changed_on}</datestamp></header><metadata>"
        f'<arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/">{versions}'
        + "".join(element(name, getattr(entry, name)) for name in names)
        + "</arXivRaw></metadata></record>"
    )


def oai_reply(content):
    return f'<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">{content}</OAI-PMH>'.encode()


@pytest.fixture
def arxiv(settings, monkeypatch):
    """A running arXiv that the site's settings point at. The schedule is on; retries are quick."""
    monkeypatch.setattr("papers.fetching.client.FIRST_PAUSE", 0)
    with Arxiv() as server:
        settings.ARXIV_FEED_URL = server.environment["ARXIV_FEED_URL"]
        settings.ARXIV_OAI_URL = server.environment["ARXIV_OAI_URL"]
        settings.ARXIV_FETCH = True
        yield server
