"""Throwaway PostgreSQL and Redis, on free loopback ports.

    python -m tests.services.servers COMMAND…

runs a command with TEST_DATABASE_URL and TEST_REDIS_URL naming a fresh pair.
"""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import redis


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=120):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}.")
        time.sleep(0.25)
    return value


class Process:
    """A program that can be killed and started again. Its output goes to `log`."""

    stop_signal = signal.SIGTERM

    def __init__(self, command, log, **options):
        self.command, self.log, self.options = [str(part) for part in command], log, options
        self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, start_new_session=True, **self.options
            )
        wait_until(self._is_up, self.log.stem)

    def is_ready(self):
        return True

    def children(self):
        listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid="], text=True)
        pairs = [[int(number) for number in line.split()] for line in listing.splitlines()]
        return [pid for pid, parent in pairs if parent == self.process.pid]

    def kill(self):
        """With no chance to tidy up, as in a power cut."""
        for pid in [self.process.pid, *self.children()]:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()

    def kill_one_child(self):
        os.kill(self.children()[0], signal.SIGKILL)

    def stop(self):
        """Return its exit code."""
        if self.process is None:
            return None
        self.process.send_signal(self.stop_signal)
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.kill()
        return self.process.returncode

    def _is_up(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.log.stem} ended as it started:\n{self.output[-2000:]}")
        return self.is_ready()


class Service(Process):
    """A process with a port and a folder, which goes with it."""

    def __init__(self):
        self.port, self.password = free_port(), secrets.token_hex(12)
        self.folder = Path(tempfile.mkdtemp(prefix="peerrevenue-service-"))
        super().__init__([], self.folder / f"{type(self).__name__}.log", cwd=self.folder)

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)


class Redis(Service):
    def __init__(self):
        super().__init__()
        self.url = f"redis://:{self.password}@127.0.0.1:{self.port}/0"
        self.command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port)]
        self.command += ["--requirepass", self.password, "--save", ""]

    def is_ready(self):
        with suppress(redis.RedisError), redis.Redis.from_url(self.url) as client:
            return client.ping()


class PostgreSQL(Service):
    stop_signal = signal.SIGINT  # On SIGTERM it waits for every client to leave.

    def __init__(self, *, durable=True):
        super().__init__()
        self.url = f"postgres://postgres:{self.password}@127.0.0.1:{self.port}/postgres"
        self.command = [find_postgresql("postgres"), "-D", "data", "-p", str(self.port)]
        self.command += ["-h", "127.0.0.1", "-k", "", *([] if durable else ["-F"])]

    def start(self):
        if not (self.folder / "data").exists():
            (self.folder / "password").write_text(self.password)
            if os.geteuid() == 0:  # It will not run as root.
                self.options["user"] = "postgres"
                for path in (self.folder, self.folder / "password"):
                    shutil.chown(path, "postgres")
            initdb = [find_postgresql("initdb"), "data", "--no-sync", "--username=postgres"]
            initdb += ["--auth=scram-sha-256", "--pwfile=password", "-E", "UTF8"]
            locale = {"LC_ALL": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8"}
            subprocess.check_output(initdb, env=os.environ | locale, **self.options)
        super().start()

    def is_ready(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


def find_postgresql(program):
    """Debian keeps the server's programs off the PATH."""
    found = shutil.which(program) or max(
        Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=None
    )
    return str(found or sys.exit("PostgreSQL is not installed. On Debian: apt install postgresql"))


def exit_on_sigterm():
    """So that every `with` block still cleans up."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))


if __name__ == "__main__":
    exit_on_sigterm()
    with PostgreSQL(durable=False) as database, Redis() as queue:
        urls = {"TEST_DATABASE_URL": database.url, "TEST_REDIS_URL": queue.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
