"""Show the table of prices, and the page that explains the market."""

from collections.abc import Collection
from typing import NamedTuple

from django.core.cache import cache
from django.core.cache.utils import make_template_fragment_key
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from markets.models import Stock, Transfer
from markets.pricing.arithmetic import GRANT
from markets.reports.movers import pick_movers
from markets.reports.readers import own_subjects
from markets.status.hours import market_hours
from markets.views.forms import MarketQuery
from papers.catalogue.vocabulary import current_vocabulary
from papers.models import CacheVersion, Term
from papers.models.categories import Group
from papers.text.folding import fold

WORDS_PER_PAGE = 50
NOT_TRADING_SHOWN = 20
BOARD_SECONDS = 30


class Column(NamedTuple):
    name: str
    sorted: str  # As `aria-sort` has it, or empty.
    next_sort: str


@require_safe
def market(request: HttpRequest) -> HttpResponse:
    """Show the prices. Readers of the same fields share them, until a trade or a listing."""
    own = {subject.group for subject in own_subjects(request.user)} - {""}
    state = [
        request.GET.urlencode(),
        sorted(own),
        Transfer.objects.aggregate(last=Max("pk"))["last"],
        *map(CacheVersion.objects.recall, (CacheVersion.CONTENT, Term.VERSION_NAME)),
    ]
    key = make_template_fragment_key("board", state)
    board = cache.get_or_set(key, lambda: _render_board(request, own), BOARD_SECONDS)
    return render(request, "markets/market.html", {"board": board, "hours": market_hours()})


@require_safe
def how_it_works(request: HttpRequest) -> HttpResponse:
    return render(request, "markets/how_it_works.html", {"grant": GRANT, "hours": market_hours()})


def _render_board(request: HttpRequest, own: set[str]) -> str:
    """Render the chosen field, or else the reader's own. A search goes beyond their own."""
    query = MarketQuery(request.GET).read()
    sort, search, field = query["sort"], _fold(query["q"]), query["field"]
    chosen = {field} & set(Group.values)
    fields = chosen if field else own
    terms = _find_terms(search, chosen if search else fields)

    live = Stock.objects.live()
    trading = set(live.values_list("term", flat=True))
    stocks = live.filter(term__in=[t.pk for t in terms]) if search else live.in_fields(fields)
    order = f"-by_{sort[1:]}" if sort.startswith("-") else f"by_{sort}"
    stocks = stocks.select_related("term").sortable().order_by(order, "term__slug")
    not_trading = [term for term in terms if term.pk not in trading]
    context = {
        "query": query,
        "fields": Group,
        "has_own_fields": bool(own),
        "field_names": [group.label for group in Group if group in fields],
        "columns": [_column(name, sort) for name in MarketQuery.COLUMNS],
        "page": Paginator(stocks, WORDS_PER_PAGE).get_page(request.GET.get("page")),
        "not_trading": sorted(not_trading, key=lambda term: term.slug)[:NOT_TRADING_SHOWN],
        "more_not_trading": len(not_trading[NOT_TRADING_SHOWN:]),
        "total": len(trading),
        "day": live.aggregate(day=Max("day"))["day"],
        "movers": pick_movers(fields),
    }
    return render_to_string("markets/_board.html", context, request)


def _find_terms(search: str, fields: Collection[str]) -> list[Term]:
    return [
        term
        for term in current_vocabulary().terms.values()
        if (not fields or term.field in fields)
        and (not search or any(search in _fold(form) for form in (term.name, *term.forms)))
    ]


def _fold(text: str) -> str:
    return fold(text).replace("-", " ")


def _column(name: str, sort: str) -> Column:
    if sort == name:
        return Column(name, "ascending", f"-{name}")
    if sort == f"-{name}":
        return Column(name, "descending", name)
    return Column(name, "", name if name == "word" else f"-{name}")
