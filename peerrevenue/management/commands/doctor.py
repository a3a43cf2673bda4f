"""Print the result of each of the checks in `peerrevenue.ops.doctor`."""

from typing import Any

from django.core.management import BaseCommand, CommandError

from peerrevenue.ops.doctor import run_checks
from peerrevenue.ops.doctor.results import Level
from peerrevenue.ops.logs import redact


class Command(BaseCommand):
    help = "Try everything that the site depends on. Exits 1 if anything fails."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        failed = []
        for level, subject, text in run_checks():
            self.stdout.write(f"{level:6}{subject:12}{' '.join(redact(text).split())}")
            self.stdout.flush()
            if level == Level.FAIL:
                failed.append(subject)
        if failed:
            raise CommandError(f"Failed: {', '.join(failed)}.")
