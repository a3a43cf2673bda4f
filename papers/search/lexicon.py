"""Keep the list of the index's words, with how many papers use each.

It tells how rare a word is, which other endings it has, and whether it is misspelt. A paper that
is indexed again is counted again, so the counts are estimates until the index is next rebuilt.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from math import log
from typing import NamedTuple

from django.db import connection
from Stemmer import Stemmer

from papers.lib.sql import read_rows
from papers.search.documents import BREAK, EVERY_PAPER, Document
from papers.search.expressions import AnyOf, Expression, Phrase

TABLE = "papers_search_word"
MAX_FORMS = 6

# The texts of a JSON list, as rows with a `value`. One parameter is quicker than thousands.
_ITEMS = {"sqlite": "json_each(%s)", "postgresql": "json_array_elements_text(%s::json)"}


class Word(NamedTuple):
    """A word to look for, in any of its forms."""

    forms: tuple[str, ...]
    share: float  # Of all papers, those that have it.
    weight: float

    @property
    def expression(self) -> Expression:
        return AnyOf(tuple(Phrase((form,)) for form in self.forms))


class Lexicon:
    """The words that share a stem with any of some tokens, read in one query."""

    def __init__(self, tokens: Iterable[str]) -> None:
        tokens = [EVERY_PAPER, *tokens]
        self._stems = dict(zip(tokens, find_stems(tokens), strict=True))
        self._families: dict[str, dict[str, int]] = defaultdict(dict)
        sql = f"""
            SELECT stem, token, papers FROM (SELECT value FROM {_ITEMS[connection.vendor]}) wanted
            CROSS JOIN {TABLE} WHERE stem = value ORDER BY papers DESC, token
        """
        for stem, token, papers in read_rows(sql, json.dumps(list(set(self._stems.values())))):
            self._families[stem][token] = papers
        self.size = self.count(EVERY_PAPER)

    def family(self, token: str) -> dict[str, int]:
        """Count the papers of each word with this token's stem, the commonest first."""
        return self._families.get(self._stems[token], {})

    def count(self, token: str) -> int:
        return self.family(token).get(token, 0)

    def gather_words(self, tokens: Iterable[str]) -> list[Word]:
        """Return a word for each known stem among some tokens, with its commonest forms."""
        words = {}
        for token in tokens:
            if family := self.family(token):
                forms = tuple(dict.fromkeys([token, *list(family)[:MAX_FORMS]]))
                words[self._stems[token]] = self.make_word(forms, sum(family.values()))
        return list(words.values())

    def make_word(self, forms: tuple[str, ...], papers: int) -> Word:
        """Weigh a word that so many papers use by BM25's inverse document frequency."""
        share = (min(papers, self.size) + 0.5) / (self.size + 1)
        return Word(forms, share, -log(share))


def find_stems(tokens: Collection[str]) -> list[str]:
    """Return what each token shares with its other endings: "local" for "localized"."""
    stems: list[str] = Stemmer("english", 0).stemWords(tokens)  # Threads cannot share a stemmer.
    return stems


def find_completions(prefix: str) -> dict[str, int]:
    """Count the papers of each word that begins with a prefix, the commonest first."""
    # A word's stem may be shorter than the prefix, but the two start alike.
    sql = f"""
        SELECT token, papers FROM {TABLE}
        WHERE stem BETWEEN %s AND %s AND token BETWEEN %s AND %s ORDER BY papers DESC, token
    """
    start, last = prefix[: max(2, min(3, len(prefix) - 1))], "\uffff"
    return dict(read_rows(sql, start, start + last, prefix, prefix + last))


def count_words(documents: Sequence[Document]) -> None:
    """Add the words of a batch of papers, in the transaction that indexes them."""
    counts = Counter({EVERY_PAPER: len(documents)})
    for d in documents:
        counts.update(set(f"{d.title} {d.abstract} {d.comments} {d.authors}".split()))
    del counts[BREAK]
    # In one order, so that two writers cannot deadlock.
    rows = sorted(zip(find_stems(list(counts)), counts, counts.values(), strict=True))
    add = f"ON CONFLICT (stem, token) DO UPDATE SET papers = {TABLE}.papers + excluded.papers"
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {TABLE} VALUES (%s, %s, %s) {add}", rows)
        else:
            source = "json_array_elements(%s::json) AS word"
            values = f"SELECT word ->> 0, word ->> 1, (word ->> 2)::integer FROM {source}"
            cursor.execute(f"INSERT INTO {TABLE} {values} {add}", [json.dumps(rows)])


def clear() -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {TABLE}")
