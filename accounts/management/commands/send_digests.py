"""Send the due digests and queued mail from the command line."""

import signal
from threading import Event
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress

from accounts.digests.sending import Report, send_due_digests
from accounts.mail.outbox import send_queued_mail


class Command(BaseCommand):
    help = "Send the digests that are due, and any account mail that is waiting."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--now",
            action="store_true",
            help="Send whatever is unsent, ignoring each reader's hour and weekday.",
        )

    def handle(self, *args: Any, now: bool, verbosity: int, **options: Any) -> None:
        report = self.send(everyone=now, show_progress=bool(verbosity))
        if verbosity:
            where = "sent" if settings.SENDS_MAIL else f"written to {settings.EMAIL_FILE_PATH}"
            self.stdout.write(f"Digests {where}: {report.sent:,}.")
            if report.delay:
                self.stdout.write(f"{report.delay} Digests wait for that, unless you pass --now.")
        if problems := list_problems(report):
            raise CommandError(" ".join(problems))

    def send(self, *, everyone: bool, show_progress: bool) -> Report:
        """Send mail. On SIGINT or SIGTERM, finish the current one first so that it is not lost."""
        stop = Event()
        numbers = (signal.SIGINT, signal.SIGTERM)
        handlers = {number: signal.signal(number, lambda *_: stop.set()) for number in numbers}
        console = Console(stderr=True)
        is_hidden = not (show_progress and console.is_terminal)
        try:
            send_queued_mail(stop.is_set)
            with Progress(console=console, transient=True, disable=is_hidden) as bar:
                task = bar.add_task("Sending", total=None)
                return send_due_digests(
                    everyone=everyone,
                    retry=True,
                    should_stop=stop.is_set,
                    progress=lambda so_far: bar.update(
                        task, completed=so_far.seen, total=so_far.due
                    ),
                )
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)


def list_problems(report: Report) -> list[str]:
    problems = []
    if report.server_error:
        problems.append(f"{report.server_error} The unsent digests are kept for the next attempt.")
    elif report.failed:
        problems.append(f"Failed, and will be tried again: {report.failed:,}.")
    if report.unknown:
        problems.append(f"Outcome unknown, and will not be repeated: {report.unknown:,}.")
    if report.stopped:
        problems.append("Interrupted. Run it again to send the rest.")
    return problems
