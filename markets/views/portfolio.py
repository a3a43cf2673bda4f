"""Show a trader's portfolio and history, and cancel their orders."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate

from django.contrib import messages
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from markets.display.charts import Chart, Series, draw_chart
from markets.display.spreadsheets import csv_response
from markets.models import Order, Snapshot
from markets.pricing.arithmetic import GRANT, LIMIT_STEP
from markets.pricing.errors import MarketError
from markets.pricing.holdings import Holding
from markets.reports.movers import top_movers
from markets.reports.news import has_news, read_news
from markets.reports.portfolio import (
    Line,
    latest_results,
    transfers_of,
    value_portfolio,
    worth_history,
)
from markets.reports.readers import own_subjects
from markets.reports.trends import MAX_LISTINGS
from markets.status.hours import market_hours
from markets.trading.orders import cancel_order, orders_of
from markets.trading.quotes import Ticket, quote_ticket
from markets.trading.traders import mark_news_read
from papers.lib.writes import optional_write

TRANSFERS_PER_PAGE = 25
SUGGESTIONS = 5


@require_safe
@login_required
@never_cache
def portfolio(request: HttpRequest) -> HttpResponse:
    user = _trader(request)
    news = read_news(user)
    if has_news(user):
        with optional_write():
            mark_news_read(user)
    holdings = value_portfolio(user)
    snapshots = list(worth_history(user).reverse()[:MAX_LISTINGS])[::-1]
    results = list(latest_results(user))
    queued = list(orders_of(user).filter(status=Order.Status.QUEUED))
    waiting = {(order.term_id, order.side, order.shares) for order in queued}
    history = Paginator(transfers_of(user), TRANSFERS_PER_PAGE)
    context = {
        "portfolio": holdings,
        "positions": [
            (line, _closing_limit(line), (line.term.pk, line.closing_side, line.size) in waiting)
            for line in holdings.positions
        ],
        "snapshots": snapshots,
        "chart": _draw(snapshots, holdings.worth),
        "results": results,
        "results_total": sum(result.change for result in results),
        "queued": queued,
        "news": news,
        "history": history.get_page(request.GET.get("page")),
        "hours": market_hours(),
        "suggestions": [] if holdings.positions else top_movers(SUGGESTIONS, own_subjects(user)),
        "grant": GRANT,
    }
    return render(request, "markets/portfolio.html", context)


@require_safe
@login_required
@never_cache
def history_csv(request: HttpRequest) -> HttpResponse:
    head = ["time (UTC)", "event", "word", "shares", "average price", "credits", "cash after"]
    head += ["cash change", "lock change", "locked after"]
    transfers = list(transfers_of(_trader(request)).reverse())
    locked = accumulate(transfer.lock_change for transfer in transfers)
    rows = (
        [
            f"{transfer.at:%Y-%m-%d %H:%M:%S}",
            transfer.get_kind_display(),
            transfer.stock and transfer.stock.term.name,
            transfer.shares or None,
            transfer.average_price and transfer.average_price.quantize(LIMIT_STEP),
            transfer.credits,
            transfer.cash_after,
            transfer.cash_change,
            transfer.lock_change,
            locked_after,
        ]
        for transfer, locked_after in zip(transfers, locked, strict=True)
    )
    return csv_response("portfolio-history.csv", head, rows)


@login_required(redirect_field_name=None)  # Signing in cannot lead back to a POST.
@require_POST
def cancel(request: HttpRequest, order_id: int) -> HttpResponse:
    try:
        order = cancel_order(_trader(request), order_id)
    except Order.DoesNotExist:
        raise Http404("You have no such order.") from None
    except MarketError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"Your order to {order.side} “{order.term}” is cancelled.")
    return redirect("portfolio")


def _trader(request: HttpRequest) -> AbstractBaseUser:
    assert request.user.is_authenticated
    return request.user


def _closing_limit(line: Line) -> Decimal:
    """Return a limit that closes a position at about the worth that the page showed."""
    holding = Holding(line.shares, line.cost, line.lock)
    return quote_ticket(
        Ticket(line.closing_side, line.size), line.stock.curve, holding, GRANT
    ).limit


def _draw(snapshots: Sequence[Snapshot], worth: Decimal) -> Chart | None:
    if not snapshots:
        return None
    days = [snapshot.day for snapshot in snapshots]
    worths = [*(snapshot.worth for snapshot in snapshots), worth]
    series = [Series("baseline", [GRANT] * len(worths)), Series("price", worths)]
    return draw_chart([*days, days[-1]], series)
