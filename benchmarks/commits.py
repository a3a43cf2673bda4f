"""Run any commit's code on a site of its own, for the benchmarks that compare two commits."""

import os
import socket
import subprocess
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).parent.parent
SETTINGS = {
    "ARXIV_FETCH": "off",
    "REDIS_URL": "",
    "EMAIL_URL": "",
    "SITE_URL": "",
    "REQUESTS_PER_MINUTE": "1000000",
}
# The web server that `up` runs, without the background jobs that would disturb the timings.
SERVER = """
import socket, sys, waitress
from peerrevenue.wsgi import application
waitress.serve(application, sockets=[socket.socket(fileno=int(sys.argv[1]))], threads=8)
"""


@dataclass(frozen=True)
class Checkout:
    """A commit's files, and the environment that points them at a site."""

    commit: str
    folder: Path
    environment: dict[str, str]

    def start(self, *arguments: str, **options: object) -> subprocess.Popen[str]:
        """Start this environment's Python in the checkout. It must have both commits' packages."""
        command = [sys.executable, *arguments]
        return subprocess.Popen(
            command, cwd=self.folder, env=self.environment, text=True, **options
        )

    def manage(self, *arguments: str) -> str:
        """Run a management command, and return what it printed."""
        process = self.start("manage.py", *arguments, stdout=subprocess.PIPE)
        output, _ = process.communicate()
        if process.returncode:
            raise SystemExit(f"`{arguments[0]}` failed at {self.commit}.")
        return output

    @contextmanager
    def serve(self, port: int) -> Iterator[tuple[str, int]]:
        """Serve the site on loopback. Give its address and the server's process id."""
        with socket.create_server(("127.0.0.1", port)) as listener:
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            server = self.start("-c", SERVER, str(listener.fileno()), pass_fds=[listener.fileno()])
        try:
            yield address, server.pid
        finally:
            server.terminate()
            server.wait()


def add_sides(parser: ArgumentParser) -> None:
    for side in ("old", "new"):
        parser.add_argument(side, help="a commit")
        parser.add_argument(f"{side}_site", help="a data folder or a postgres:// address")


@contextmanager
def check_out_sides(options: Namespace) -> Iterator[tuple[Checkout, Checkout]]:
    """Unpack both commits into a temporary folder, and migrate each one's site."""
    with tempfile.TemporaryDirectory() as folder:
        yield (
            _check_out(options.old, options.old_site, Path(folder, "old")),
            _check_out(options.new, options.new_site, Path(folder, "new")),
        )


def read_cpu_seconds(pid: int) -> float:
    """Read from Linux's /proc the processor time that a process's living threads have used."""
    threads = Path(f"/proc/{pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def _check_out(commit: str, site: str, folder: Path) -> Checkout:
    folder.mkdir()
    archive = subprocess.run(["git", "archive", commit], cwd=REPOSITORY, stdout=subprocess.PIPE)
    if archive.returncode:
        raise SystemExit(f"{commit} is no commit of this repository.")
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    is_database = "://" in site
    environment = {
        **os.environ,
        **SETTINGS,
        "PYTHONPATH": str(folder),
        "PEERREVENUE_DATA_DIR": str(folder / "data" if is_database else Path(site).resolve()),
        "DATABASE_URL": site if is_database else "",
    }
    checkout = Checkout(commit, folder, environment)
    checkout.manage("migrate")
    return checkout
