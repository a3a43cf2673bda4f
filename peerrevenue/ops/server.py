"""Run a web server, a Celery worker and beat in one process."""

import errno
import gc
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread
from types import FrameType

from celery.beat import Service
from celery.worker import state
from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from peerrevenue import tasks
from peerrevenue.celery import app
from peerrevenue.ops.beat import RestingScheduler

WEB_THREADS = 8
SECONDS_TO_FINISH = 20


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=1024)
    except OverflowError:
        raise CommandError("The port must be between 0 and 65535.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            remedy = f"Stop the program that has it, or choose another: --port {port + 1}"
            raise CommandError(f"Port {port} is in use. {remedy}") from None
        if error.errno == errno.EACCES:
            remedy = "Choose one above 1023: --port 8000"
            raise CommandError(f"You may not use port {port}. {remedy}") from None
        remedy = "Give --host an address of this machine, or leave it out."
        raise CommandError(f"Cannot listen on {host}. {remedy}") from None


def serve(listener: socket.socket) -> None:
    """Answer requests until interrupted."""
    server = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=WEB_THREADS,
        connection_limit=500,
        outbuf_overflow=2_000_000,  # A larger reply passes through a file, so needs free disk.
        # Up to twice the limit, the site itself answers, with a page that explains.
        max_request_body_size=2 * settings.MAX_UPLOAD_BYTES,
        clear_untrusted_proxy_headers=False,  # The site reads them itself, by TRUSTED_PROXIES.
        ident=None,
    )
    gc.freeze()  # As in `wsgi.py`.
    try:
        server.run()
    finally:
        server.close()


def interrupt_on_signals() -> None:
    """Make SIGTERM as good as Ctrl-C, and Ctrl-C work even if our parent ignored it."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)


@contextmanager
def background_jobs() -> Iterator[None]:
    """Run the worker and beat in threads. On the way out, let each task finish its step."""
    app.loader.import_default_modules()  # Beat must know the tasks before its first tick.
    worker = app.WorkController(
        pool_cls="threads",
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    worker_thread = Thread(target=worker.start, name="Worker", daemon=True)
    beat = Service(app, scheduler_cls=RestingScheduler)
    worker_thread.start()
    Thread(target=beat.start, name="Beat", daemon=True).start()
    try:
        yield
    finally:
        tasks.stopping.set()
        state.should_stop = 0  # type: ignore[assignment]  # The worker's exit code.
        beat.stop()
        worker_thread.join(SECONDS_TO_FINISH)
