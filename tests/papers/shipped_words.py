"""The shipped vocabulary, read without a database."""

import csv
from importlib.resources import files

from django.utils.text import slugify

from papers.text.matching import Matcher, Word

ROWS = list(csv.DictReader((files("papers") / "data/words.csv").read_text("utf-8").splitlines()))
WORDS = [
    Word(
        slug=slugify(row["word"]),
        forms=(row["word"], *filter(None, row["forms"].split("|"))),
        exceptions=tuple(filter(None, row["except"].split("|"))),
        case_sensitive=row["case_sensitive"] == "yes",
    )
    for row in ROWS
]
MATCHER = Matcher(WORDS)
