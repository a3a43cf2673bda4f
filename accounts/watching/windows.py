"""A span of papers, indexed in memory by everything that can be watched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from datetime import date, datetime
from functools import lru_cache
from typing import NamedTuple, Self

from django.db.models import Q, QuerySet

from accounts.models.watches import Kind, Rule, Watch
from accounts.watching.watchlists import Watchlist, categories_in
from papers.models import Authorship, Filing, Mention, Paper
from papers.names import compatible, parse_name
from papers.taxonomy import current_taxonomy
from papers.vocabulary import current_vocabulary

NOTHING: Set[int] = frozenset()

read_name = lru_cache(maxsize=4096)(parse_name)


class Listed(NamedTuple):
    """What grouping needs to know of a paper."""

    pk: int
    arxiv_id: str
    listed_on: date
    arrived_at: datetime | None
    primary_category: str


class Byline(NamedTuple):
    """One author's name on one paper."""

    paper_id: int
    slug: str
    name: str


class Window:
    """Loaded in a few queries, after which matching a watch needs none, unless it is a search.

    A window for `only` one watchlist loads just the rows that this watchlist could match.
    """

    def __init__(self, papers: QuerySet[Paper], links: Q, only: Watchlist | None) -> None:
        self.taxonomy = current_taxonomy()
        self._terms = current_vocabulary().terms
        self._queryset = papers.visible()
        filings = Filing.objects.filter(links)
        mentions = Mention.objects.filter(links, in_current_text=True)
        authorships = Authorship.objects.filter(paper__in=papers)
        if only is None:
            # Papers come first: one that is stored meanwhile is left out, not seen without links.
            self.papers = _read_papers(self._queryset)
        else:
            filings = filings.filter(category__in=self._categories_of(only))
            mentions = mentions.filter(term__in=self._terms_of(only))
            authorships = authorships.filter(author__family_key__in=self._families_of(only))

        self._filed = _index(filings.values_list("category", "paper"))
        self._mentions = _index(mentions.values_list("term", "paper"))
        self._families: dict[str, list[Byline]] = defaultdict(list)
        columns = ("author__family_key", "paper", "author__slug", "name")
        for family, paper_id, slug, name in authorships.order_by().values_list(*columns):
            self._families[family].append(Byline(paper_id, slug, name))

        if only is not None:
            wanted = set().union(*(self.find_within_scope(w, only) for w in only.watches))
            self.papers = _read_papers(Paper.objects.visible().filter(pk__in=wanted))

    @classmethod
    def of_days(cls, first: date, last: date, *, only: Watchlist | None = None) -> Self:
        days = Q(listed_on__range=(first, last))
        return cls(Paper.objects.filter(days), days, only)

    @classmethod
    def of_arrivals(
        cls, after: datetime, until: datetime, *, only: Watchlist | None = None
    ) -> Self:
        """The papers that came as news, whatever their listing day."""
        papers = Paper.objects.filter(arrived_at__gt=after, arrived_at__lte=until)
        return cls(papers, Q(paper__in=papers), only)

    def filed_in(self, categories: Iterable[str]) -> set[int]:
        return set().union(*(self._filed.get(code, NOTHING) for code in categories))

    def find(self, rule: Rule) -> Set[int]:
        """The ids of the papers that a watch or a mute is about."""
        if rule.kind == Kind.CATEGORY:
            return self.filed_in(categories_in([rule.value], self.taxonomy))
        if rule.kind == Kind.WORD:
            term = self._terms.get(rule.value)
            return self._mentions.get(term.pk, NOTHING) if term else NOTHING
        if rule.kind == Kind.AUTHOR:
            return {byline.paper_id for byline in self.find_bylines(rule)}
        return NOTHING

    def find_within_scope(self, watch: Watch, watchlist: Watchlist) -> Set[int]:
        found = self.find(watch)
        scope = watchlist.scope_of(watch, self.taxonomy) if found else None
        return found & self.filed_in(scope) if scope else found

    def find_bylines(self, rule: Rule) -> Iterator[Byline]:
        name = read_name(rule.name)
        initials = isinstance(rule, Watch) and rule.initials
        for byline in self._families.get(name.family_key, ()):
            if byline.slug == rule.value or (initials and compatible(name, read_name(byline.name))):
                yield byline

    def _categories_of(self, watchlist: Watchlist) -> frozenset[str]:
        scopes = (watchlist.scope_of(watch, self.taxonomy) for watch in watchlist.watches)
        return watchlist.own_categories(self.taxonomy).union(*scopes)

    def _terms_of(self, watchlist: Watchlist) -> list[int]:
        slugs = {rule.value for rule in watchlist.rules if rule.kind == Kind.WORD}
        return [self._terms[slug].pk for slug in slugs & self._terms.keys()]

    def _families_of(self, watchlist: Watchlist) -> set[str]:
        authors = (rule for rule in watchlist.rules if rule.kind == Kind.AUTHOR)
        return {read_name(rule.name).family_key for rule in authors}


def _read_papers(papers: QuerySet[Paper]) -> dict[int, Listed]:
    return {row[0]: Listed(*row) for row in papers.values_list(*Listed._fields)}


def _index(rows: Iterable[tuple[str | int, int]]) -> dict[str | int, set[int]]:
    index = defaultdict(set)
    for key, paper_id in rows:
        index[key].add(paper_id)
    return index
