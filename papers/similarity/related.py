"""Find the papers of any date that are most related to a text, or to some papers.

The search index gives those that have most of the topic's key words. Their vectors then put them
in order, by their cosine with the topic's.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import cached_property
from math import hypot, log
from typing import Self

from papers.models import Paper
from papers.search.backends import Lookup, current_backend
from papers.search.expressions import EVERY_PAPER
from papers.search.features import MAX_CHARACTERS, TITLE_REPEATS, Text, is_feature, make_vector
from papers.search.lexicon import Lexicon, Word
from papers.search.pasting import drop_tags
from papers.search.tokens import tokenise
from papers.similarity.pool import current_pool
from papers.typesetting import typeset

MAX_SOURCES = 100
MAX_RELATED = 100
CANDIDATES = 200
MAX_PASSED_OVER = 500  # More candidates, in case they are among the papers to leave out.
KEY_WORDS = 16  # For one source. Each further one adds a few, up to the most.
FURTHER_KEY_WORDS = 4
MAX_KEY_WORDS = 32
SHARED = 4

_WORD = re.compile(r"\w+(?:[-–]\w+)*")


class Topic:
    """What some texts are about. `own` has the ids of the papers that they come from, if any."""

    def __init__(self, texts: Sequence[Text], own: Collection[int] = ()) -> None:
        self._texts, self._own = texts, set(own)

    @classmethod
    def of_text(cls, text: str) -> Self:
        """Go by pasted text, which may hold TeX or a publisher's tags."""
        return cls([Text("", typeset(drop_tags(text[:MAX_CHARACTERS])).text, ())])

    @classmethod
    def of_papers(cls, paper_ids: Sequence[int]) -> Self:
        """Go by the first `MAX_SOURCES` of some papers. None of them counts as related."""
        papers = Paper.objects.filter(pk__in=paper_ids[:MAX_SOURCES]).order_by("pk")
        rows = papers.values_list("title_text", "abstract_text", "categories")
        texts = [Text(a[:MAX_CHARACTERS], b[:MAX_CHARACTERS], codes) for a, b, codes in rows]
        return cls(texts, paper_ids)

    def rank(self, count: int = MAX_RELATED, *, without: Collection[int] = ()) -> list[int]:
        """Return the ids of the most related papers, none of them hidden or withdrawn."""
        return list(self.compare(without=without))[:count]

    def compare(
        self,
        *,
        without: Collection[int] = (),
        since: date = date.min,
        until: date = date.max,
    ) -> dict[int, float]:
        """Map the most related papers to their cosines with the topic, the highest first."""
        if not self._key_words:
            return {}
        left_out = {*self._own, *without}
        limit = CANDIDATES + min(len(left_out), MAX_PASSED_OVER)
        lookup = Lookup(EVERY_PAPER, since, until, limit)
        found = current_backend().find_sharing(self._key_words, lookup)
        papers = Paper.objects.visible().filter(pk__in=found.keys() - left_out, withdrawn=False)
        vectors = dict(papers.exclude(vector=None).values_list("pk", "vector__entries"))
        own = list(map(make_vector, self._texts))
        cosines = current_pool().index.compare_with(own, list(map(bytes, vectors.values())))
        closest = sorted(zip(cosines.tolist(), vectors, strict=True), reverse=True)
        return {pk: cosine for cosine, pk in closest}

    def find_shared(self, paper_ids: Collection[int]) -> dict[int, list[str]]:
        """List the most telling words, and pairs of words, that each paper shares with this."""
        papers = Paper.objects.filter(pk__in=paper_ids)
        rows = papers.values_list("pk", "title_text", "abstract_text")
        return {pk: self._choose_shared(f"{title}. {abstract}") for pk, title, abstract in rows}

    def _choose_shared(self, text: str) -> list[str]:
        shared = dict(_list_phrases(text))  # The abstract's spelling wins over the title's.
        weights = {
            tokens: sum(self._weights.get(token, 0) for token in tokens)
            for tokens in shared
            if tokens in self._phrases
        }
        chosen: list[tuple[str, ...]] = []
        for tokens in sorted(weights, key=weights.__getitem__, reverse=True):
            if weights[tokens] and all(set(tokens).isdisjoint(other) for other in chosen):
                chosen.append(tokens)
        # A capital that the topic does without only starts a sentence, or a title's word.
        best = chosen[:SHARED]
        return [shared[t].lower() if self._phrases[t].islower() else shared[t] for t in best]

    @cached_property
    def _uses(self) -> list[Counter[str]]:
        tokens = (tokenise(t.title) * TITLE_REPEATS + tokenise(t.abstract) for t in self._texts)
        return [Counter(filter(is_feature, each)) for each in tokens]

    @cached_property
    def _words(self) -> dict[str, Word]:
        """Look up the texts' words, but for those that no other paper has."""
        sources = Counter(token for uses in self._uses for token in uses)
        lexicon = Lexicon(sources)
        return {
            token: lexicon.make_word((token,), papers)
            for token, own in sources.items()
            if (papers := lexicon.count(token)) > (own if self._own else 0)
        }

    @cached_property
    def _weights(self) -> dict[str, float]:
        """Weigh each word by TF-IDF, with every text counting the same."""
        words, total = self._words, dict.fromkeys(self._words, 0.0)
        for uses in self._uses:
            weights = {t: (1 + log(n)) * words[t].weight for t, n in uses.items() if t in words}
            length = hypot(*weights.values())
            for token, weight in weights.items():
                total[token] += weight / length
        return total

    @cached_property
    def _key_words(self) -> list[Word]:
        count = min(KEY_WORDS + FURTHER_KEY_WORDS * (len(self._texts) - 1), MAX_KEY_WORDS)
        heaviest = sorted(self._weights, key=self._weights.__getitem__, reverse=True)[:count]
        return [self._words[token]._replace(weight=self._weights[token]) for token in heaviest]

    @cached_property
    def _phrases(self) -> dict[tuple[str, ...], str]:
        texts = (f"{text.title}. {text.abstract}" for text in self._texts)
        return dict(phrase for text in texts for phrase in _list_phrases(text))


def _list_phrases(text: str) -> Iterator[tuple[tuple[str, ...], str]]:
    """Yield each telling word, and each two that stand together, as tokens and as written."""
    before: tuple[str, ...] = ()
    start = end = 0
    for word in _WORD.finditer(text[: 2 * MAX_CHARACTERS]):
        tokens = tuple(tokenise(word[0]))
        tokens = tokens if any(map(is_feature, tokens)) else ()
        if tokens:
            yield tokens, word[0]
        if tokens and before and text[end : word.start()] == " ":
            yield before + tokens, text[start : word.end()]
        before, (start, end) = tokens, word.span()
