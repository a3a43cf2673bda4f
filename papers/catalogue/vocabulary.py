"""The terms and their matcher, held in memory."""

from collections.abc import Iterable
from functools import lru_cache

from papers.models import CacheVersion, Term
from papers.text.matching import Matcher


class Vocabulary:
    def __init__(self, terms: Iterable[Term], version: str) -> None:
        self.version = version
        self.terms = {term.slug: term for term in terms}
        self.matcher = Matcher(term.as_word() for term in self.terms.values())

    def find(self, prose: str) -> set[int]:
        """The ids of the terms that some text uses."""
        return {self.terms[slug].pk for slug in self.matcher.find(prose)}


def current_vocabulary() -> Vocabulary:
    return _load_vocabulary(CacheVersion.objects.recall(Term.VERSION_NAME))


@lru_cache(maxsize=1)
def _load_vocabulary(version: str) -> Vocabulary:
    return Vocabulary(Term.objects.all(), version)
