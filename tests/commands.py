"""Running the real command in a process of its own."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

ROOT = Path(__file__).parent.parent
PROGRAM = [sys.executable, str(ROOT / "manage.py")]


def environment(folder, **settings):
    """That of the tests, which names no real server, with a data folder and its own database."""
    ours = {"PEERREVENUE_DATA_DIR": str(folder), "DATABASE_URL": ""}
    return os.environ | ours | {"DJANGO_SETTINGS_MODULE": "peerrevenue.settings"} | settings


def run_command(folder, *arguments, **settings):
    return run_program(folder, [*PROGRAM, *map(str, arguments)], **settings)


def run_program(folder, command, **settings):
    return subprocess.run(
        command,
        env=environment(folder, **settings),
        capture_output=True,
        text=True,
        timeout=300,
    )


class Site:
    def __init__(self, process):
        self.process, self.output = process, ""

    def wait_for(self, pattern):
        """Read the terminal until it matches."""
        while not (found := re.search(pattern, self.output)):
            line = self.process.stdout.readline()
            assert line, f"It ended without printing {pattern!r}:\n{self.output}"
            self.output += line
        return found

    @property
    def url(self):
        return self.wait_for(r"is at (\S+)")[1]


@contextmanager
def running_site(folder, *arguments, **settings):
    with subprocess.Popen(
        [*PROGRAM, "up", "--port", "0", *arguments],
        env=environment(folder, **settings),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        # A site that never prints what a test waits for must not hang the suite.
        watchdog = Timer(240, process.kill)
        watchdog.start()
        try:
            yield Site(process)
        finally:
            watchdog.cancel()
            process.kill()
