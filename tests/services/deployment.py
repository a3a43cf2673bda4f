"""A whole site in real processes, started by the commands in deploy/systemd/."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack, suppress
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import httpx

from papers.arxiv import calendar
from tests.arxiv_server import Arxiv, new_york
from tests.commands import PROGRAM, ROOT
from tests.services.servers import Process, free_port
from tests.smtp_server import MailServer

FIRST_DAY = date(2026, 8, 3)
WORDS = ["agent", "torus", "galaxy", "qubit", "transformer", "manifold", "neutrino", "benchmark"]
FILLER = (
    "We give a toy bound of $O(n \\log n)$ for an invented problem, and test it at length. " * 12
)
# Of the caller's environment, which may name real servers, only these are passed on.
INHERITED = ("PATH", "HOME", "LANG", "LD_LIBRARY_PATH", "TMPDIR")


def unit_command(unit, instance=""):
    text = (ROOT / "deploy/systemd" / f"{unit}.service").read_text()
    line = re.search(r"^ExecStart=(.*)", text, re.M)[1].replace("%i", instance)
    program, *arguments = shlex.split(line)
    name = Path(program).name
    return [*(PROGRAM if name == "peerrevenue" else [sys.executable, "-m", name]), *arguments]


class Web(Process):
    site = None

    def is_ready(self):
        with suppress(httpx.TransportError):
            return self.site.get("/healthz").is_success


class Deployment(ExitStack):
    """With its own arXiv, mail server and clock. Without a database's URL it uses SQLite."""

    def __init__(self, folder, database_url="", redis_url=""):
        super().__init__()
        self.folder, self.port, self.day = folder, free_port(), FIRST_DAY
        self.url = f"http://127.0.0.1:{self.port}"
        self.client = self.enter_context(
            httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        )
        self.arxiv = self.enter_context(Arxiv())
        self.mail = self.enter_context(MailServer())
        self.environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        self.environment |= self.arxiv.environment | {
            "DJANGO_SETTINGS_MODULE": "tests.services.shifted_settings",
            "PYTHONPATH": str(ROOT),
            "PYTHONUNBUFFERED": "1",
            "PEERREVENUE_DATA_DIR": str(folder),
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
            "EMAIL_URL": self.mail.url,
            "SITE_URL": self.url,
            "HISTORY_DAYS": "0",
            "WEB_CONCURRENCY": "2",
        }

    def prepare(self, readers, papers=40, earlier_days=14):
        """Back-fill a week and add readers who watch cs.DC. Return their API tokens."""
        for day in calendar.listing_days(self.day - timedelta(earlier_days + 7), self.day):
            self._publish(day, papers)
        self._move_clock()
        self.run("migrate")
        self.run("fetch", "--days", "7")
        code = f"from tests.services.small_site import *; add_readers({readers})"
        return json.loads(self.run("shell", "-v0", "-c", code))

    def next_listing(self, papers=40):
        """Move on to the morning of the next listing, and return its papers' ids."""
        self.day = calendar.next_listing_day(self.day)
        ids = self._publish(self.day, papers)
        self._move_clock()
        return ids

    def start_web(self):
        return self._start_web([*unit_command("peerrevenue-web"), f"--bind=127.0.0.1:{self.port}"])

    def start_all_in_one(self):
        return self._start_web([*unit_command("peerrevenue"), f"--port={self.port}"])

    def start_worker(self, queues):
        return self.start(queues, unit_command("peerrevenue-worker@", queues))

    def start_beat(self):
        return self.start("beat", unit_command("peerrevenue-beat"))

    def start(self, name, command):
        log = self.folder / f"{name}.log"
        return self.enter_context(Process(command, log, env=self.environment, cwd=self.folder))

    def run(self, *arguments):
        result = subprocess.run(
            [*PROGRAM, *arguments],
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=900,
        )
        if result.returncode:
            raise RuntimeError(f"`{arguments[0]}` failed:\n{result.stdout}{result.stderr}")
        return result.stdout

    def get(self, path, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return self.client.get(path, headers=headers | {"Connection": "close"})

    def has_settled(self):
        history = self.get("/api/v1/words/agent/history?limit=500")
        return history.is_success and f'"{self.day}"' in history.text

    def _start_web(self, command):
        web = Web(command, self.folder / "web.log", env=self.environment, cwd=self.folder)
        web.site = self
        return self.enter_context(web)

    def _publish(self, day, papers):
        def abstract(number):
            words = [word for i, word in enumerate(WORDS) if number % (i + 2 + day.day % 2) == 0]
            return f"On this: {', '.join(words)}. {FILLER}"

        return self.arxiv.publish(day, [{"abstract": abstract(n)} for n in range(papers)])

    def _move_clock(self):
        self.arxiv.now = new_york(self.day, 7)
        draft = self.folder / "clock.new"
        draft.write_text(str((self.arxiv.now - datetime.now(UTC)).total_seconds()))
        draft.replace(self.folder / "clock")
