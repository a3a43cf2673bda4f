"""Show the order ticket and the word card, and quote and place their orders."""

from collections.abc import Mapping
from typing import NamedTuple

from django.contrib import messages
from django.contrib.auth.base_user import AbstractBaseUser
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from markets.models import Order, Side, Stock, Trader
from markets.pricing.arithmetic import GRANT
from markets.pricing.errors import MarketError
from markets.reports.news import describe_order
from markets.reports.portfolio import value_position
from markets.status.hours import market_hours
from markets.status.prices import latest_stock, why_not_trading
from markets.trading.orders import place_order
from markets.trading.quotes import quote_order
from markets.views.forms import TicketForm
from papers.models import Term


class Outcome(NamedTuple):
    text: str
    placed: bool = False


@require_safe
@never_cache
def card(request: HttpRequest, slug: str) -> HttpResponse:
    term = find_term(slug)
    context = ticket_context(request, term, latest_stock(term), {"from": "card"})
    return render(request, "markets/_card.html", context)


@require_safe
@never_cache
def quote(request: HttpRequest, slug: str) -> HttpResponse:
    term = find_term(slug)
    context = ticket_context(request, term, latest_stock(term), request.GET.dict())
    return render(request, "markets/_quote.html", context)


@require_POST
def order(request: HttpRequest, slug: str) -> HttpResponse:
    """Place an order. Answer a card in place, but reload a page: all its figures change."""
    term, data = find_term(slug), request.POST.dict()
    in_card = "HX-Request" in request.headers
    # The limit that was sent may be the old quote's, so a second try starts without it.
    asked = {name: data.get(name, "")[:50] for name in ("side", "amount", "unit")}
    if not request.user.is_authenticated:
        url = _sign_in_url(term, asked)
        return HttpResponseClientRedirect(url) if in_card else redirect(url)

    outcome = _place(request.user, term, data)
    if in_card:
        context = ticket_context(request, term, latest_stock(term), asked | {"from": "card"})
        return render(request, "markets/_card.html", context | {"outcome": outcome})
    (messages.success if outcome.placed else messages.error)(request, outcome.text)
    if data.get("from") == "portfolio":
        return redirect("portfolio")
    # An empty ticket has no button, so the second half of a double click finds nothing to press.
    return redirect(reverse("word", args=[slug], query={"amount": ""} if outcome.placed else asked))


def find_term(slug: str) -> Term:
    if slug.isprintable() and (term := Term.objects.filter(slug=slug).first()):
        return term
    raise Http404("We do not follow that word. The market page lists all those that we do.")


def ticket_context(
    request: HttpRequest, term: Term, stock: Stock | None, data: Mapping[str, str]
) -> dict[str, object]:
    """Build the context of the card, ticket and quote, for an order as typed so far."""
    user = request.user
    position = value_position(user, term) if user.is_authenticated else None
    defaults = TicketForm.DEFAULTS
    if position and position.shares < 0 and "amount" not in data:  # They cannot buy.
        defaults = defaults | {
            "side": "cover",
            "amount": f"{position.size.normalize():f}",
            "unit": "shares",
        }
    asked = {name: data.get(name, default) for name, default in defaults.items()}
    form = TicketForm(asked)
    is_live = stock is not None and stock.status != Stock.Status.RETIRED
    context: dict[str, object] = {
        "term": term,
        "stock": stock if is_live else None,
        "form": form,
        "sides": Side,
        "in_card": data.get("from") == "card",
        "sign_in_url": _sign_in_url(term, asked),
        "cash": GRANT,
        "position": position,
    }
    if user.is_authenticated and (trader := Trader.objects.filter(user=user.pk).first()):
        context["cash"] = trader.cash
    if stock is None or stock.status != Stock.Status.OPEN:
        return context | {"not_trading": why_not_trading(term)}

    hours = context["hours"] = market_hours()
    if form.is_valid():
        quote = context["quote"] = quote_order(user, term, asked["side"], **form.amounts)
        # What does not fit now may fit by its turn in the queue.
        context["can_place"] = quote.ok or (quote.deal is not None and not hours.open)
    return context


def _sign_in_url(term: Term, asked: Mapping[str, str]) -> str:
    typed = {name: value for name, value in asked.items() if value}
    ticket = reverse("word", args=[term.slug], query=typed, fragment="ticket")
    return reverse("account_login", query={"next": ticket})


def _place(user: AbstractBaseUser, term: Term, data: Mapping[str, str]) -> Outcome:
    form, started = TicketForm(data), timezone.now()
    if not form.is_valid():
        return Outcome(form.fault)
    try:
        order = place_order(user, term, data["side"], key=data.get("key", ""), **form.amounts)
    except MarketError as error:
        return Outcome(str(error))
    text = describe_order(order)
    if order.placed_at < started:
        text += " The order was sent twice, and counts once."
    return Outcome(text, order.status in {Order.Status.FILLED, Order.Status.QUEUED})
