"""Find and rank the papers that match a query."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import cached_property

from django.db.models import QuerySet

from papers.models import Paper
from papers.search import bounds, expressions
from papers.search.backends import Hit, Lookup, current_backend
from papers.search.close import CloseMatches, find_close_matches
from papers.search.documents import doi_label
from papers.search.expressions import AllOf, Expression
from papers.search.features import is_feature
from papers.search.lexicon import Lexicon, Word
from papers.search.parsing import parse_query
from papers.search.pasting import find_pasted_doi, find_pasted_id
from papers.search.query import Query
from papers.search.scoring import order_by_score

# Only this many papers are counted or scored at a time, which is what keeps a common word quick.
WINDOW = 500
SAMPLE = 100
NO_LIMIT = 2**31


class Results:
    """The visible papers that match, best or newest first. Only what is asked for is looked up.

    `bounded` results stay quick on any site, and tell in `endings` and `cut_at` what was left out.
    `with_close` adds the close matches after the exact ones, which alone are counted.
    """

    def __init__(
        self,
        query: Query,
        *,
        by_date: bool = False,
        among: QuerySet[Paper] | None = None,
        bounded: bool = False,
        with_close: bool = False,
    ) -> None:
        self.query = query
        self._with_close = with_close
        self._backend = current_backend()
        self.endings = bounds.find_common_endings(query) if bounded else {}
        expression = bounds.spell_out(expressions.build_expression(query), self.endings)
        self._lookup = Lookup(expression, query.since, query.until, WINDOW + 1, among)
        self._horizon = bounds.find_horizon(query, self._lookup) if bounded else None
        self._lookup = replace(self._lookup, since=self._horizon or query.since)
        self._terms = [t for t in expressions.main_terms(query) if t.field in ("", "all", "abs")]
        self._is_ranked = bool(self._terms) and not by_date

    @property
    def count(self) -> int:
        return min(len(self._newest), WINDOW)

    @property
    def has_more_than_counted(self) -> bool:
        return len(self._newest) > WINDOW

    @property
    def cut_at(self) -> date | None:
        """Return the earliest day that was searched, if older papers might match too."""
        return None if self.has_more_than_counted else self._horizon

    @property
    def sample(self) -> list[int]:
        """List the newest exact matches, to tell what the results are like."""
        return [hit.paper_id for hit in self._newest[:SAMPLE]]

    def ids(self, start: int, stop: int) -> list[int]:
        found: dict[int, None] = {}
        for paper_ids in self._tiers(stop):
            found |= dict.fromkeys(paper_ids)
            if len(found) >= (stop if self.has_more_than_counted else min(stop, self.count)):
                break
        close = self.close.ids if self._with_close and len(found) < stop else []
        return [*found, *close][start:stop]

    @cached_property
    def close(self) -> CloseMatches:
        if self.has_more_than_counted:
            return CloseMatches()
        exact = {hit.paper_id for hit in self._newest}
        return find_close_matches(self.query, self._lookup, exact)

    def papers(self, start: int, stop: int, papers: QuerySet[Paper]) -> list[Paper]:
        """Load a slice of the results through a queryset such as `Paper.objects.for_cards()`."""
        ids = self.ids(start, stop)
        by_id = papers.in_bulk(ids)
        return [by_id[pk] for pk in ids if pk in by_id]

    @cached_property
    def _newest(self) -> list[Hit]:
        return self._backend.find(self._lookup) if self.query else []

    def _tiers(self, stop: int) -> Iterator[list[int]]:
        """Yield ever looser sets of matches. A paper ranks in the first that has it."""
        if self._is_ranked and self.count > 1:
            since = date.fromordinal(self._newest[-1].ordinal)
            # A prefix is too slow to look up once for each tier.
            if not any(term.is_prefix for term in self.query.terms):
                yield from self._top_tiers(since)
            yield order_by_score([hit.paper_id for hit in self._newest], self._words)
        yield [hit.paper_id for hit in self._newest]
        yield [hit.paper_id for hit in self._backend.find(replace(self._lookup, limit=stop))]

    def _top_tiers(self, window_since: date) -> Iterator[list[int]]:
        query, matches = self.query, self._lookup.expression
        titles = [
            expressions.match_exactly(query),
            expressions.match_as_typed(query, in_title=True),
            expressions.match_in_title(query),
        ]
        for closer in dict.fromkeys(filter(None, titles)):
            yield self._best(AllOf((closer, matches)), self.cut_at or query.since)
        phrase = expressions.match_as_typed(query)
        if phrase and len(phrase.tokens) > 1:
            yield self._best(AllOf((phrase, matches)), window_since)

    def _best(self, expression: Expression, since: date) -> list[int]:
        hits = self._backend.find(replace(self._lookup, expression=expression, since=since))
        return order_by_score([hit.paper_id for hit in hits], self._words)

    @cached_property
    def _words(self) -> list[Word]:
        tokens = [token for term in self._terms for token in term.tokens if is_feature(token)]
        return Lexicon(tokens).gather_words(tokens)


def matching_ids(
    text: str,
    *,
    since: date | None = None,
    until: date | None = None,
    among: QuerySet[Paper] | None = None,
    limit: int = NO_LIMIT,
) -> list[int]:
    """Return the ids of matching visible papers, newest first. Days narrow it most cheaply."""
    query, among = read_search(text, among)
    if not query:
        return []
    query.narrow(since, until)
    lookup = Lookup(expressions.build_expression(query), query.since, query.until, limit, among)
    return [hit.paper_id for hit in current_backend().find(lookup)]


def read_search(
    text: str, among: QuerySet[Paper] | None = None
) -> tuple[Query, QuerySet[Paper] | None]:
    """Return a query and the papers to run it among. A pasted reference is for that one paper."""
    if paper := find_pasted_paper(text):
        papers = Paper.objects.all() if among is None else among
        return Query(since=paper.listed_on, until=paper.listed_on), papers.filter(pk=paper.pk)
    return parse_query(text), among


def find_pasted_paper(text: str) -> Paper | None:
    """Return the stored paper that an arXiv id, a link, a citation or a DOI names."""
    papers = Paper.objects.visible()
    if arxiv_id := find_pasted_id(text):
        return papers.filter(arxiv_id=arxiv_id).first()
    if doi := find_pasted_doi(text):
        # A closing bracket may be the DOI's own, or the citation's.
        spellings = (doi, doi.rstrip(".,;)>"))
        labels = expressions.any_of(expressions.Phrase((doi_label(each),)) for each in spellings)
        hits = current_backend().find(Lookup(labels, date.min, date.max, 1))
        return papers.filter(pk__in=[hit.paper_id for hit in hits]).first()
    return None
