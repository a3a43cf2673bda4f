"""The public routes: words, their history, the market's hours and its tables."""

from datetime import date
from typing import Annotated, Any

from django.db.models import Exists, F, OuterRef, Prefetch, QuerySet
from django.http import Http404, HttpRequest
from ninja import Query, Router
from ninja.pagination import paginate

from markets.api.schemas import HistoryOut, MarketOut, StandingOut, WordDetailOut, WordOut
from markets.board import latest_stock, why_not_trading
from markets.hours import Hours, market_hours
from markets.models import Snapshot, Stock, Tick
from markets.seasons import list_seasons, standings
from papers.api.paging import CursorPaging
from papers.models import Term, TermCount

router = Router(auth=None)

PRICES = ("index", "price", "depth", "change_listing", "change_week", "change_month", "volume")


def find_word(slug: str) -> Term:
    # PostgreSQL raises an error at a NUL, where we want no match.
    if slug.isprintable() and (term := Term.objects.filter(slug=slug).first()):
        return term
    raise Http404("There is no such word. Name one by its slug, as `GET words` lists them.")


def describe(term: Term, stock: Stock | None) -> dict[str, Any]:
    word = {"slug": term.slug, "name": term.name, "forms": term.forms, "field": term.field}
    word["status"] = stock.status if stock else "unopened"
    if stock and stock.status != Stock.Status.RETIRED:
        word |= {name: getattr(stock, name) for name in PRICES}
    return word


class WordPaging(CursorPaging):
    def paginate_queryset(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        page = super().paginate_queryset(*args, **kwargs)
        page["items"] = [describe(t, next(iter(t.newest_first), None)) for t in page["items"]]
        return page


@router.get("words", response=list[WordOut])
@paginate(WordPaging)
def list_words(request: HttpRequest, trading: bool | None = None) -> QuerySet[Term]:
    """Every word, by slug. `trading=true` keeps those that take orders."""
    stocks = Prefetch("stocks", Stock.objects.order_by("-pk"), to_attr="newest_first")
    terms = Term.objects.prefetch_related(stocks).order_by("slug")
    if trading is None:
        return terms
    is_open = Exists(Stock.objects.filter(term=OuterRef("pk"), status=Stock.Status.OPEN))
    return terms.filter(is_open if trading else ~is_open)


@router.get("words/{slug}", response=WordDetailOut)
def get_word(request: HttpRequest, slug: str) -> dict[str, Any]:
    term = find_word(slug)
    return describe(term, latest_stock(term)) | {"reason": why_not_trading(term)}


@router.get("words/{slug}/history", response=list[HistoryOut])
@paginate(CursorPaging)
def word_history(request: HttpRequest, slug: str) -> QuerySet[Tick] | QuerySet[TermCount]:
    """One row for each listing, oldest first."""
    term = find_word(slug)
    if stock := latest_stock(term):
        return stock.ticks.order_by("day")
    return term.counts.annotate(day=F("listing")).order_by("day")


@router.get("market", response=MarketOut)
def get_market(request: HttpRequest) -> Hours:
    return market_hours()


@router.get("leaderboard", response=list[StandingOut])
@paginate(CursorPaging)
def leaderboard(
    request: HttpRequest,
    season: Annotated[str, Query(pattern=r"^(|all|[1-9][0-9]{3}-(0[1-9]|1[0-2]))$")] = "",
) -> QuerySet[Snapshot]:
    """Traders by credits gained. `season` is a month (2026-03) or `all`; by default the latest."""
    if season == "all":
        return standings()
    if season:
        return standings(date.fromisoformat(f"{season}-01"))
    return standings(next(iter(list_seasons()), None))
