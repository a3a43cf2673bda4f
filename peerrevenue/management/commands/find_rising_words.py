"""Update the rising words from the command line, and list them."""

from typing import Any

from django.core.management.base import BaseCommand

from papers.models import RisingWord
from papers.rising.detection import MIN_LISTINGS
from papers.rising.sweep import update_rising_words
from peerrevenue.management.progress import show_count


class Command(BaseCommand):
    help = "Bring the rising words up to date, and list them. A running site does this itself."

    def handle(self, *args: Any, verbosity: int, **options: Any) -> None:
        with show_count("Listings read", verbosity) as progress:
            update_rising_words(progress=progress)
        words = RisingWord.objects.shown()
        for word in words:
            self.stdout.write(f"{word}: {word.evidence} Doubt {word.doubt:.0%}.")
        if not words:
            self.stdout.write(f"No word is rising. It takes {MIN_LISTINGS} listings to tell.")
