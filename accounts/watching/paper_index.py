"""Index a span of papers in memory, by everything that can be watched."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from datetime import date, datetime
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, Self

from django.db.models import Max, Min, Q, QuerySet
from django.db.models.functions import Left

from accounts.models import Kind, Rule, SavedPaper, Watch
from accounts.watching.watchlists import Watchlist, categories_in
from papers.catalogue.taxonomy import current_taxonomy
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import Author, Authorship, Filing, Mention, Paper
from papers.models.papers import PaperQuerySet
from papers.search import matching_ids
from papers.similarity.related import Topic
from papers.text.names import Name, compatible, parse_name

NOTHING: Set[int] = frozenset()
CLOSELY_RELATED = 0.15  # The least cosine with a watched tag's papers.
REMEMBERED = 256  # Searches, and sets of categories.

read_name = lru_cache(maxsize=4096)(parse_name)


class Listed(NamedTuple):
    """The few columns of a paper that grouping needs."""

    pk: int
    arxiv_id: str
    listed_on: date
    arrived_at: datetime | None
    primary_category: str
    withdrawn: bool


class Byline(NamedTuple):
    """One author's name on one paper."""

    paper_id: int
    slug: str
    name: str


class PaperIndex:
    """Papers by category, word and author, so that only a search watch needs a query.

    An index for `only` one watchlist loads just the rows that this watchlist could match.
    """

    def __init__(self, papers: PaperQuerySet, links: Q, only: Watchlist | None) -> None:
        self.taxonomy = current_taxonomy()
        self._terms = current_vocabulary().terms
        self._queryset = papers
        self._filed: dict[str | int, set[int]] = {}
        # None of these refers back to the index, whose megabytes would then outlive their use.
        searches = _Searches(papers)
        self._search = lru_cache(REMEMBERED)(searches.find_matching)
        self._related = lru_cache(REMEMBERED)(searches.find_related)
        self.filed_in = lru_cache(REMEMBERED)(partial(_find_filed_in, self._filed))
        self._mentions: dict[str | int, set[int]] = {}
        self._authors: dict[str, list[Byline]] = defaultdict(list)
        self._families: dict[str, list[Byline]] = defaultdict(list)
        if only is None:
            self._load_all(links)
        else:
            self._load_for(only, links)

    @classmethod
    def of_days(cls, first: date, last: date, *, only: Watchlist | None = None) -> Self:
        days = Q(listed_on__range=(first, last))
        return cls(Paper.objects.filter(days), days, only)

    @classmethod
    def of_arrivals(
        cls, after: datetime, until: datetime, *, only: Watchlist | None = None
    ) -> Self:
        """Index the papers by when they arrived, whatever their listing day."""
        papers = Paper.objects.filter(arrived_at__gt=after, arrived_at__lte=until)
        return cls(papers, Q(paper__in=papers), only)

    def find(self, rule: Rule) -> Set[int]:
        """Return the ids of the papers that a watch or a mute matches."""
        if rule.kind == Kind.CATEGORY:
            return self.filed_in(categories_in([rule.value], self.taxonomy))
        if rule.kind == Kind.WORD:
            term = self._terms.get(rule.value)
            return self._mentions.get(term.pk, NOTHING) if term else NOTHING
        if rule.kind == Kind.AUTHOR:
            return {byline.paper_id for byline in self.find_bylines(rule)}
        if isinstance(rule, Watch) and rule.kind == Kind.RELATED:
            tagged = SavedPaper.objects.filter(user=rule.user_id).visible().tagged(rule.value)
            return self._related(tuple(tagged.order_by("-id").values_list("paper", flat=True)))
        return self._search(rule.value)

    def find_within_scope(self, watch: Watch, watchlist: Watchlist) -> Set[int]:
        found = self.find(watch)
        if watch.coauthor:
            bylines = self._authors.get(read_name(watch.coauthor).slug, ())
            found = found & {byline.paper_id for byline in bylines}
        scope = watchlist.scope_of(watch, self.taxonomy) if found else None
        return found & self.filed_in(scope) if scope else found

    def find_watched(self, watchlist: Watchlist) -> set[int]:
        """Return the ids of the papers that any watch matches, muted or not."""
        return set().union(*(self.find_within_scope(w, watchlist) for w in watchlist.watches))

    def find_bylines(self, rule: Rule) -> Iterator[Byline]:
        yield from self._authors.get(rule.value, ())
        if isinstance(rule, Watch) and rule.initials:
            name = read_name(rule.name)
            for byline in self._families.get(name.family_key, ()):
                if byline.slug != rule.value and compatible(name, read_name(byline.name)):
                    yield byline

    def _load_all(self, links: Q) -> None:
        # Papers come first: one that is stored meanwhile is left out, not seen without its links.
        self.papers = _read_papers(self._queryset)
        self._load_filings(links)
        self._load_mentions(links)
        self._load_bylines(Q())

    def _load_for(self, watchlist: Watchlist, links: Q) -> None:
        if categories := self._categories_of(watchlist):
            self._load_filings(links & Q(category__in=categories))
        if terms := self._terms_of(watchlist):
            self._load_mentions(links & Q(term__in=terms))
        if any(rule.kind == Kind.AUTHOR for rule in watchlist.rules):
            self._load_bylines(Q(author__in=_authors_of(watchlist)))
        wanted = self.find_watched(watchlist)
        self.papers = _read_papers(Paper.objects.filter(pk__in=wanted)) if wanted else {}

    def _load_filings(self, which: Q) -> None:
        self._filed |= _index(Filing.objects.filter(which).values_list("category", "paper"))

    def _load_mentions(self, which: Q) -> None:
        mentions = Mention.objects.filter(which, in_current_text=True)
        self._mentions = _index(mentions.values_list("term", "paper"))

    def _load_bylines(self, which: Q) -> None:
        authorships = Authorship.objects.filter(which, paper__in=self._queryset).order_by()
        columns = ("author__family_key", "paper", "author__slug", "name")
        for family, paper_id, slug, name in authorships.values_list(*columns):
            byline = Byline(paper_id, slug, name)
            self._authors[slug].append(byline)
            self._families[family].append(byline)

    def _categories_of(self, watchlist: Watchlist) -> frozenset[str]:
        scopes = (watchlist.scope_of(watch, self.taxonomy) for watch in watchlist.watches)
        return watchlist.own_categories(self.taxonomy).union(*scopes)

    def _terms_of(self, watchlist: Watchlist) -> list[int]:
        slugs = {rule.value for rule in watchlist.rules if rule.kind == Kind.WORD}
        return [self._terms[slug].pk for slug in slugs & self._terms.keys()]


class _Searches:
    """Ask the search index about some papers, in their own days only."""

    def __init__(self, papers: PaperQuerySet) -> None:
        self._queryset = papers

    def find_matching(self, query: str) -> Set[int]:
        first, last = self._days
        if first is None:
            return NOTHING
        return frozenset(matching_ids(query, since=first, until=last, among=self._queryset))

    def find_related(self, sources: tuple[int, ...]) -> Set[int]:
        first, last = self._days
        if first is None or last is None:
            return NOTHING
        cosines = Topic.of_papers(sources).compare(since=first, until=last)
        close = [pk for pk, cosine in cosines.items() if cosine >= CLOSELY_RELATED]
        return frozenset(self._queryset.filter(pk__in=close).values_list("pk", flat=True))

    @cached_property
    def _days(self) -> tuple[date | None, date | None]:
        span = self._queryset.aggregate(first=Min("listed_on"), last=Max("listed_on"))
        return span["first"], span["last"]


def find_relatives(names: Iterable[Name]) -> QuerySet[Author]:
    """Select the authors who may match some names: every W. Wang, but not every Wang."""
    names = list(names)
    initials = {name.slug[0] for name in names}
    family = Author.objects.filter(family_key__in={name.family_key for name in names})
    return family.alias(initial=Left("slug", 1)).filter(initial__in=initials)


def _authors_of(watchlist: Watchlist) -> QuerySet[Author]:
    slugs = [rule.value for rule in watchlist.rules if rule.kind == Kind.AUTHOR]
    slugs += [read_name(watch.coauthor).slug for watch in watchlist.watches if watch.coauthor]
    names = [read_name(watch.name) for watch in watchlist.watches if watch.initials]
    exact = Author.objects.filter(slug__in=slugs)
    return exact | find_relatives(names) if names else exact


def _read_papers(papers: PaperQuerySet) -> dict[int, Listed]:
    return {row[0]: Listed(*row) for row in papers.visible().values_list(*Listed._fields)}


def _find_filed_in(filed: dict[str | int, set[int]], categories: frozenset[str]) -> frozenset[int]:
    return frozenset().union(*(filed.get(code, NOTHING) for code in categories))


def _index(rows: Iterable[tuple[str | int, int]]) -> dict[str | int, set[int]]:
    index = defaultdict(set)
    for key, paper_id in rows:
        index[key].add(paper_id)
    return index
