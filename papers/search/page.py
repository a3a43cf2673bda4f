"""Gather all that one page of a search shows, which is the same for every reader."""

from dataclasses import dataclass
from datetime import date

from django.core.cache import cache

from papers.catalogue.taxonomy import Subject
from papers.display.cards import Card
from papers.display.paging import listing_versions
from papers.lib.responses import digest
from papers.models import Author, Paper
from papers.search.authors import find_named_authors
from papers.search.cards import build_result_cards, papers_for_results
from papers.search.close import CloseMatches
from papers.search.marking import Marker
from papers.search.narrowing import list_categories, list_periods
from papers.search.query import Query
from papers.search.results import Results

PAGE = 20
CACHE_SECONDS = 600


@dataclass(frozen=True)
class ResultsPage:
    exact_cards: list[Card]
    close_cards: list[Card]
    has_next: bool
    has_matches: bool  # On any page, exact or close.
    count: int  # Of the exact matches. This and the next three are as in `Results`.
    has_more_than_counted: bool
    endings: list[str]
    cut_at: date | None
    repairs: dict[str, str]
    authors: list[Author]
    categories: list[Subject]
    periods: dict[str, date]

    @property
    def papers(self) -> list[Paper]:
        return [card.paper for card in self.exact_cards + self.close_cards]


def find_page(query: Query, number: int, *, by_date: bool) -> ResultsPage:
    """Keep a page for a while: Enter asks for it again after the typing, and so does Back."""
    key = f"search:{digest((query, number, by_date, listing_versions()))}"
    page: ResultsPage | None = cache.get(key)
    if page is None:
        page = _gather(Results(query, by_date=by_date, bounded=True, with_close=True), number)
        cache.set(key, page, CACHE_SECONDS)
    return page


def _gather(results: Results, number: int) -> ResultsPage:
    start = (number - 1) * PAGE
    papers = results.papers(start, start + PAGE + 1, papers_for_results())
    exact = max(results.count - start, 0)
    close = results.close if exact < PAGE else CloseMatches()
    cards = build_result_cards(papers[:PAGE], Marker(results.query, close.words))
    sample = results.sample + close.ids[:PAGE]
    return ResultsPage(
        exact_cards=cards[:exact],
        close_cards=cards[exact:],
        has_next=len(papers) > PAGE,
        has_matches=bool(sample),
        count=results.count,
        has_more_than_counted=results.has_more_than_counted,
        endings=list(results.endings),
        cut_at=results.cut_at,
        repairs=close.repairs,
        authors=list(find_named_authors(results.query, results.sample)) if number == 1 else [],
        categories=list_categories(sample),
        periods=list_periods(),
    )
