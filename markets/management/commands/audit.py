"""Audit the market from the command line, and exit 1 on any difference."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.template.defaultfilters import pluralize

from markets.audit import audit

MAX_SHOWN = 100


class Command(BaseCommand):
    help = "Recompute every balance, position and price from the record. Exit 1 on any difference."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("Replaying the market's record…")
        findings = audit()
        for difference in findings.differences[:MAX_SHOWN]:
            self.stdout.write(difference)
        if count := len(findings.differences):
            shown = f" The first {MAX_SHOWN} are above." if count > MAX_SHOWN else ""
            raise CommandError(f"The audit found {_some(count, 'difference')}.{shown}")
        self.stdout.write(
            f"The books agree: {_some(findings.traders, 'trader')}, "
            f"{_some(findings.transfers, 'transfer')} and {_some(findings.words, 'word')}."
        )


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{pluralize(count)}"
