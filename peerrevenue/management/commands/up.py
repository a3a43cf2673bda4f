"""Serve the site, with its worker and its schedule, in one process."""

import ipaddress
import socket
import sys
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from shlex import quote
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from accounts.models import User
from peerrevenue import environment
from peerrevenue.demo import listings
from peerrevenue.demo.visitor import prepare_visitor
from peerrevenue.ops import server


class Command(BaseCommand):
    help = "Serve the site, with its worker and its schedule, in one process."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.allow_abbrev = False  # The settings look for "--demo" in full.
        parser.add_argument("--demo", action="store_true", help="invented papers; needs no network")
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument("--port", type=int, default=8000, help="0 picks a free one")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        server.interrupt_on_signals()
        with suppress(KeyboardInterrupt), server.listen(host, port) as listener:
            address = self.adopt_address(host, listener)
            if settings.DEMO:
                listings.preview_newest()
            self.welcome(address)
            with server.background_jobs():
                server.serve(listener)
                self.say("Stopping…")
        self.say("Stopped.")

    def adopt_address(self, host: str, listener: socket.socket) -> str:
        """Without SITE_URL, set links and allowed hosts to the address that we listen on."""
        ip, port = listener.getsockname()[:2]
        is_everywhere = ipaddress.ip_address(ip).is_unspecified
        name = socket.gethostname() if is_everywhere else f"[{host}]" if ":" in host else host
        address = f"http://{name}:{port}"
        if settings.SITE_URL_IS_SET:
            return f"{settings.SITE_URL} (listening on {host}, port {port})"
        settings.SITE_URL = address
        settings.ALLOWED_HOSTS.append(name)
        if is_everywhere:
            self.say("To answer under any other name or address than the one below, set SITE_URL.")
        return address

    def welcome(self, address: str) -> None:
        self.say(f"Peer Revenue is at {address}")
        self.say(f"  Data:  {settings.DATA_DIR}")
        if not settings.SENDS_MAIL:
            self.say(f"  Mail:  written to {settings.EMAIL_FILE_PATH}, not sent")
        if settings.DEMO:
            email, password = prepare_visitor()
            self.say("This is the demo: its papers, authors and traders are invented. Sign in with")
            self.say(f"  E-mail:    {email}\n  Password:  {password}")
        elif not User.objects.filter(is_staff=True).exists():
            self.say("To create the first curator, a superuser, run this with the same settings:")
            self.say(f"  {program()} create_user you@example.org --staff")
        if environment.is_weak_key(settings.SECRET_KEY):
            self.say(f"SECRET_KEY is weak: {environment.KEY_ADVICE}")
        if isinstance(settings.SIGNUP, list) and not settings.SENDS_MAIL:
            self.say("Without EMAIL_URL no address is verified, so SIGNUP keeps nobody out.")
        if not (settings.ARXIV_FETCH or settings.DEMO):
            self.say("ARXIV_FETCH is off, so papers come only by `fetch` or `import_papers`.")
        self.say("Ctrl-C stops it.")

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


def program() -> str:
    """Return the shell command that runs this same installation."""
    script = Path(sys.argv[0])
    if script.suffix == ".py":
        return f"{quote(sys.executable)} {quote(str(script))}"
    return quote(str(script))
