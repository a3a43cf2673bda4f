"""200 readers open Today while a listing arrives and settles, and their digests go."""

import json
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from threading import Event

from tests.faults.checks import check_books, check_digests, sum_up
from tests.faults.load import Load, ask, count_failures
from tests.services.deployment import Deployment
from tests.services.servers import wait_until

READERS, TRADERS = 200, 4
LONGEST_PAUSE = 40  # Seconds between one reader's visits.
PATIENCE = 600


class Reader:
    def __init__(self, site, token, session):
        self.site, self.token, self.session = site, token, session
        self.pages, self.marks, self.read = [], [], set()

    def keep_visiting(self, stop):
        """Come at once, with everyone else, and then now and again."""
        pause = random.Random(self.token).uniform
        self.visit()
        while not stop.wait(pause(0, LONGEST_PAUSE)):
            self.visit()

    def visit(self):
        """Open Today, and mark its first paper read."""
        connection = HTTPConnection("127.0.0.1", self.site.port, timeout=PATIENCE)
        cookie = {"Cookie": f"sessionid={self.session}"}
        _, page = ask(connection, self.pages, "GET", "/", headers=cookie)
        if papers := re.findall(r"/abs/(\d{4}\.\d{5})", page.decode())[:1]:
            body, bearer = json.dumps({"papers": papers}), {"Authorization": f"Bearer {self.token}"}
            ask(connection, self.marks, "POST", "/api/v1/inbox/read", body, bearer)
            self.read.update(papers)

    def list_unread(self):
        inbox = self.site.get("/api/v1/inbox?limit=500", self.token).raise_for_status().json()
        return [item["paper"]["id"] for item in inbox["items"]]


def open_today_during_a_listing(folder):
    """On SQLite, under `up`."""
    with Deployment(folder) as site, ThreadPoolExecutor(READERS) as pool:
        tokens = site.prepare(readers=READERS, earlier_days=0)
        code = "from tests.services.small_site import *; sign_readers_in()"
        sessions = json.loads(site.run("shell", "-v0", "-c", code))
        readers = [Reader(site, *keys) for keys in zip(tokens, sessions, strict=True)]
        web, stop = site.start_all_in_one(), Event()

        with Load(site, tokens[:TRADERS], pause=2) as load:
            listing = site.next_listing()
            visits = [pool.submit(reader.keep_visiting, stop) for reader in readers]
            try:
                wait_until(lambda: len(site.mail.envelopes) >= READERS, "the digests", PATIENCE)
                wait_until(site.has_settled, "the settlement")
            finally:
                stop.set()
            for visit in visits:
                visit.result()

        pages = [result for reader in readers for result in reader.pages]
        marks = [result for reader in readers for result in reader.marks]
        print(f"In {load.seconds:.0f} s. Today: {sum_up(pages)}")
        print(f"Marks: {sum_up(marks)} Orders: {sum_up(load.attempts)}")
        if count_failures(pages + marks + load.attempts) or "database is locked" in web.output:
            yield "Requests failed."
        yield from _check_inboxes(readers, set(listing))
        yield from check_digests(site, expected=READERS)
        if set(Counter(mail["To"] for mail in site.mail.messages).values()) != {1}:
            yield "A reader had two digests."
        yield from check_books(site, load)


def _check_inboxes(readers, listing):
    if not any(reader.read & listing for reader in readers):
        yield "Nobody was shown the new listing."
    for number, reader in enumerate(readers):
        unread = reader.list_unread()
        if len(set(unread)) < len(unread) or reader.read.intersection(unread):
            yield f"Reader {number} has a paper twice, or one that they read."
        if lost := listing - reader.read - set(unread):
            yield f"Reader {number} has lost {len(lost)} papers."
