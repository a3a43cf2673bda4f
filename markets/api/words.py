"""Serve the API for words, their history and the market's hours."""

from datetime import date
from typing import Any

from django.db.models import Exists, F, OuterRef, Prefetch, QuerySet
from django.http import Http404, HttpRequest
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate

from markets.api.portfolio import owner
from markets.api.schemas import HistoryOut, MarketOut, MoversOut, UsageOut, WordDetailOut, WordOut
from markets.lifecycle.subjects import open_subject
from markets.models import Stock, Tick
from markets.pricing.errors import MarketError
from markets.reports.movers import pick_movers
from markets.reports.usage import survey_usage
from markets.status.hours import Hours, market_hours
from markets.status.prices import latest_stock, why_not_trading
from papers.api.errors import ApiError
from papers.api.paging import CursorPaging
from papers.catalogue.term_validation import MAX_LENGTH
from papers.models import Term, TermCount
from papers.models.categories import Group

router = Router(tags=["Words"])

PRICES = ("index", "price", "depth", "change_listing", "change_week", "change_month", "volume")


class WordIn(Schema):
    word: str = Field(min_length=1, max_length=MAX_LENGTH, examples=["speculative decoding"])


def find_word(slug: str) -> Term:
    try:
        return Term.objects.get(slug=slug.lower())
    except Term.DoesNotExist:
        hint = "Name one by its slug, as `GET words` lists them."
        raise Http404(f"There is no such word. {hint}") from None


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


@router.get("words", auth=None, response=list[WordOut])
@paginate(WordPaging)
def list_words(request: HttpRequest, trading: bool | None = None) -> QuerySet[Term]:
    """Every word, by slug. `trading=true` keeps those that take orders."""
    stocks = Prefetch("stocks", Stock.objects.order_by("-pk"), to_attr="newest_first")
    terms = Term.objects.prefetch_related(stocks).order_by("slug")
    if trading is None:
        return terms
    is_open = Exists(Stock.objects.filter(term=OuterRef("pk"), status=Stock.Status.OPEN))
    return terms.filter(is_open if trading else ~is_open)


@router.post("words", response={200: WordDetailOut, 201: WordDetailOut})
def create_word(request: HttpRequest, body: WordIn) -> Status[dict[str, Any]]:
    """Open a phrase for trading: 201, or 200 if it trades already. A 422 says why it cannot."""
    try:
        term, is_new = open_subject(owner(request), body.word)
    except MarketError as error:
        raise ApiError(422, "cannot_open", str(error)) from None
    return Status(201 if is_new else 200, get_word(request, term.slug))


@router.get("words/{slug}", auth=None, response=WordDetailOut)
def get_word(request: HttpRequest, slug: str) -> dict[str, Any]:
    term = find_word(slug)
    return describe(term, latest_stock(term)) | {"reason": why_not_trading(term)}


@router.get("words/{slug}/history", auth=None, response=list[HistoryOut])
@paginate(CursorPaging)
def list_word_history(
    request: HttpRequest, slug: str, since: date | None = None
) -> QuerySet[Tick] | QuerySet[TermCount]:
    """One row for each listing, oldest first. `since` is the first day to give."""
    term = find_word(slug)
    stock = latest_stock(term)
    rows = stock.ticks.all() if stock else term.counts.annotate(day=F("listing"))
    return rows.filter(day__gte=since or date.min).order_by("day")


@router.get("words/{slug}/usage", auth=None, response=UsageOut)
def get_word_usage(request: HttpRequest, slug: str) -> dict[str, object]:
    """The categories that use a word, and the words that go with it."""
    usage = survey_usage(find_word(slug))
    return {
        "papers": usage.papers,
        "categories": [{"slug": s.code, "name": s.name, "percent": p} for s, p in usage.fields],
        "words": [{"slug": t.slug, "name": t.name, "percent": p} for t, p in usage.companions],
    }


@router.get("market", auth=None, response=MarketOut)
def get_market(request: HttpRequest) -> Hours:
    """Whether orders fill now, or are queued."""
    return market_hours()


@router.get("market/movers", auth=None, response=MoversOut)
def get_movers(request: HttpRequest, field: Group | None = None) -> dict[str, list[str]]:
    """The words in the market page's headlines, in one field or in all."""
    movers = pick_movers([field] if field else [])
    return {name: [stock.term.slug for stock in stocks] for name, stocks in vars(movers).items()}
