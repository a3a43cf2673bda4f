"""Provide the filters that format amounts, and the tags that show prices on any page."""

from collections.abc import Iterable
from decimal import Decimal
from hashlib import blake2s
from uuid import uuid4

from django import template
from django.contrib.auth.base_user import AbstractBaseUser
from django.core.cache import cache
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from markets.display.charts import draw_sparkline
from markets.models import Stock
from markets.pricing import formatting
from markets.reports.movers import top_movers
from markets.reports.news import News, has_news, read_news
from markets.reports.readers import own_subjects
from papers.catalogue.taxonomy import current_taxonomy
from papers.models import CacheVersion, Term

TICKER_WORDS = 8
TICKER_SECONDS = 30
ROW_SECONDS = 3600

register = template.Library()
register.filter("price", formatting.show_price)
register.filter("roughly", formatting.show_roughly)
register.filter("credits", formatting.show_credits)
register.filter("shares", formatting.show_shares)
register.filter("signed", formatting.show_signed)


@register.filter
def change(percent: Decimal) -> SafeString:
    return _colour(f"{formatting.show_signed(percent, 1)}%")


@register.filter
def gain(amount: Decimal) -> SafeString:
    return _colour(formatting.show_signed(amount))


@register.filter
def sparkline(stock: Stock) -> SafeString:
    """Draw a month of the stock's prices as a small line."""
    prices = stock.sparkline
    direction = "fall" if prices[-1] < prices[0] else "rise"
    context = {"direction": direction, "line": draw_sparkline(prices)}
    return render_to_string("markets/_sparkline.html", context)


@register.simple_tag
def ticker(user: object, codes: str = "", field: str = "") -> SafeString:
    """Show the biggest movers in the categories or the field being read, or else in the user's.

    A trade appears within `TICKER_SECONDS`, and a settlement at once.
    """
    taxonomy = current_taxonomy()
    subjects = (
        taxonomy.find_all(codes)
        or [subject for subject in taxonomy.groups() if subject.group == field]
        or own_subjects(user)
    )
    place = blake2s(" ".join(subject.code for subject in subjects).encode()).hexdigest()
    key = f"ticker:{CacheVersion.objects.recall(CacheVersion.CONTENT)}:{place}"
    if (html := cache.get(key)) is None:
        movers = top_movers(TICKER_WORDS, subjects)
        html = render_to_string("markets/_movers.html", {"movers": movers}) if movers else ""
        cache.set(key, html, TICKER_SECONDS)
    return SafeString(html)


@register.simple_tag
def unread_news(user: AbstractBaseUser) -> list[News]:
    """Return what happened to the user's orders and words, until they open their portfolio."""
    return read_news(user) if has_news(user) else []


@register.simple_tag
def board_rows(stocks: Iterable[Stock]) -> SafeString:
    """Render the price table's rows, each cached under what it shows, so that none is stale."""
    by_key = {_row_key(stock): stock for stock in stocks}
    rows = cache.get_many(by_key)
    fresh = {
        key: render_to_string("markets/_board_row.html", {"stock": stock})
        for key, stock in by_key.items()
        if key not in rows
    }
    cache.set_many(fresh, ROW_SECONDS)
    rows |= fresh
    return SafeString("".join(rows[key] for key in by_key))


@register.simple_tag
def with_stocks(terms: Iterable[Term]) -> list[tuple[Term, Stock | None]]:
    """Pair each word with its live stock, loaded only as far as its price and latest move."""
    terms = list(terms)
    stocks = Stock.objects.live().only("term", "status", "price", "price_listing_ago")
    by_term = {stock.term_id: stock for stock in stocks.filter(term__in=terms)}
    return [(term, by_term.get(term.pk)) for term in terms]


@register.simple_tag
def order_key() -> str:
    """Make an idempotency key, so that sending a form twice places one order."""
    return uuid4().hex


def _row_key(stock: Stock) -> str:
    term = stock.term
    # With all its digits, the price stands for the history that led to it.
    shown = f"{term.slug} {term.name} {term.field} {stock.status} {stock.day} {stock.price}"
    return f"board-row:{blake2s(shown.encode()).hexdigest()}:{stock.volume}"


def _colour(figure: str) -> SafeString:
    direction = {"+": "rise", formatting.MINUS: "fall"}.get(figure[0], "flat")
    html = render_to_string(
        "markets/_signed_figure.html", {"direction": direction, "figure": figure}
    )
    return SafeString(html.strip())  # Punctuation may follow it.
