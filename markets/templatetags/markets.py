from collections.abc import Iterable
from decimal import Decimal
from hashlib import blake2s
from uuid import uuid4

from django import template
from django.core.cache import cache
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from markets.display.charts import draw_sparkline
from markets.models import Stock
from markets.pricing import formatting
from markets.status.prices import stocks_by_slug, top_movers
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
    """It repeats the month's change, which stands beside it, so screen readers skip it."""
    prices = stock.sparkline
    return format_html(
        '<svg class="sparkline {}" viewBox="0 0 100 100" preserveAspectRatio="none" '
        'aria-hidden="true"><path d="{}"/></svg>',
        "fall" if prices[-1] < prices[0] else "rise",
        draw_sparkline(prices),
    )


@register.simple_tag
def ticker() -> SafeString:
    """Trades reach it within `TICKER_SECONDS`, and a settlement at once."""
    key = f"ticker:{CacheVersion.objects.recall(CacheVersion.CONTENT)}"
    if (html := cache.get(key)) is None:
        movers = top_movers(TICKER_WORDS)
        html = render_to_string("markets/_movers.html", {"movers": movers}) if movers else ""
        cache.set(key, html, TICKER_SECONDS)
    return SafeString(html)


@register.simple_tag
def board_rows(stocks: Iterable[Stock]) -> SafeString:
    """Each row is cached under what it shows, so a trade costs one row and none is ever stale."""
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
    terms = list(terms)
    stocks = stocks_by_slug(term.slug for term in terms)
    return [(term, stocks.get(term.slug)) for term in terms]


@register.simple_tag
def order_key() -> str:
    """Issued with a form, so that sending the form twice places one order."""
    return uuid4().hex


def _row_key(stock: Stock) -> str:
    term = stock.term
    # With all its digits, the price stands for the history that led to it.
    shown = f"{term.slug} {term.name} {term.field} {stock.status} {stock.day} {stock.price}"
    return f"board-row:{blake2s(shown.encode()).hexdigest()}:{stock.volume}"


def _colour(figure: str) -> SafeString:
    direction = {"+": "rise", formatting.MINUS: "fall"}.get(figure[0], "flat")
    return format_html('<span class="{}">{}</span>', direction, figure)
