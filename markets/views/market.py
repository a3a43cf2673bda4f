"""The market's front page, and its explanation."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from markets.models import Stock
from markets.pricing.arithmetic import GRANT
from markets.reports.movers import pick_movers
from markets.status.hours import market_hours
from markets.views.forms import MarketQuery
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import Term
from papers.models.categories import Group
from papers.text.folding import fold

WORDS_PER_PAGE = 500

SORT_KEYS: dict[str, Callable[[Stock], Decimal | str]] = {
    "word": lambda stock: _fold(stock.term.name),
    "price": lambda stock: stock.price,
    "listing": lambda stock: stock.change_listing,
    "week": lambda stock: stock.change_week,
    "month": lambda stock: stock.change_month,
    "volume": lambda stock: stock.volume,
}


class Column(NamedTuple):
    name: str
    sorted: str  # As `aria-sort` has it, or empty.
    next_sort: str


@require_safe
def market(request: HttpRequest) -> HttpResponse:
    query = MarketQuery(request.GET).read()
    sort, search, field = query["sort"], _fold(query["q"]), query["field"]
    terms = {term.pk: term for term in current_vocabulary().terms.values()}
    stocks = sorted(_read_board(terms), key=SORT_KEYS["word"])
    shown = [stock for stock in stocks if _matches(stock.term, search, field)]
    shown.sort(key=SORT_KEYS[sort.removeprefix("-")], reverse=sort.startswith("-"))
    trading = {stock.term_id for stock in stocks}
    others = [term for term in terms.values() if term.pk not in trading]
    context = {
        "query": query,
        "fields": Group,
        "columns": [_column(name, sort) for name in SORT_KEYS],
        "page": Paginator(shown, WORDS_PER_PAGE).get_page(request.GET.get("page")),
        "not_trading": sorted(
            (term for term in others if _matches(term, search, field)),
            key=lambda term: _fold(term.name),
        ),
        "total": len(stocks),
        "day": max((stock.day for stock in stocks), default=None),
        "movers": pick_movers(stocks),
        "hours": market_hours(),
    }
    return render(request, "markets/market.html", context)


@require_safe
def how_it_works(request: HttpRequest) -> HttpResponse:
    return render(request, "markets/how_it_works.html", {"grant": GRANT, "hours": market_hours()})


def _read_board(terms: Mapping[int, Term]) -> list[Stock]:
    """The live stocks, with the terms that are already in memory."""
    unshown = ("note", "opened_at", "retired_at", "history_version", "term_counted_at")
    stocks = list(Stock.objects.live().defer(*unshown))
    for stock in stocks:
        if stock.term_id in terms:
            stock.term = terms[stock.term_id]
    return stocks


def _fold(text: str) -> str:
    return fold(text).replace("-", " ")


def _matches(term: Term, search: str, field: str) -> bool:
    if field and term.field != field:
        return False
    return not search or any(search in _fold(form) for form in (term.name, *term.forms))


def _column(name: str, sort: str) -> Column:
    if sort == name:
        return Column(name, "ascending", f"-{name}")
    if sort == f"-{name}":
        return Column(name, "descending", name)
    return Column(name, "", name if name == "word" else f"-{name}")
