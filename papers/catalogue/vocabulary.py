"""Keep the terms and their matcher in memory, in each process."""

from collections.abc import Collection, Iterable
from functools import cached_property, lru_cache

from papers.models import CacheVersion, Term
from papers.text.matching import Matcher


class Vocabulary:
    def __init__(self, terms: Iterable[Term], version: str) -> None:
        self.version = version
        self.terms = {term.slug: term for term in terms}
        self.matcher = Matcher(term.as_word() for term in self.terms.values())

    @cached_property
    def highlighter(self) -> Matcher:
        """Match only the terms that are marked in abstracts."""
        return Matcher(term.as_word() for term in self.terms.values() if term.highlighted)

    def find(self, prose: str, fields: Collection[str] | None = None) -> set[int]:
        """Return the ids of the terms that a text uses, in a paper of these fields."""
        return {self.terms[slug].pk for slug in self.matcher.find(prose, fields)}


def current_vocabulary() -> Vocabulary:
    return _load_vocabulary(CacheVersion.objects.recall(Term.VERSION_NAME))


@lru_cache(maxsize=1)
def _load_vocabulary(version: str) -> Vocabulary:
    return Vocabulary(Term.objects.all(), version)
