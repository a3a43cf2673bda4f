"""Offer a trend's phrase for trading, and open and buy it in one step."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.identity.pending_actions import go_back
from markets.lifecycle.subjects import open_subject, why_at_limit, why_not_open
from markets.models import Stock
from markets.pricing.errors import MarketError
from markets.views import tickets
from markets.views.forms import TicketForm
from papers.curating.subjects import PhraseUse, find_term, key_of, measure_phrase_use
from papers.models import Term
from papers.trends.counts import History
from peerrevenue.proposals.nominations import nominations_of


@dataclass(frozen=True)
class Offer:
    term: Term | None
    stock: Stock | None = None
    standing: PhraseUse | None = None
    why_not: str = ""
    is_proposed: bool = False


def make_offer(request: HttpRequest, phrase: str, history: History) -> Offer:
    term, user = find_term(phrase), request.user
    if term and (stock := Stock.objects.filter(term=term, status=Stock.Status.OPEN).first()):
        return Offer(term, stock)
    standing = history.remember(("standing", key_of(phrase)), lambda: measure_phrase_use(phrase))
    why_not = why_not_open(phrase, standing)
    if not user.is_authenticated:
        return Offer(term, None, standing, why_not)
    is_proposed = nominations_of(user).filter(proposal__key=key_of(phrase)).exists()
    return Offer(term, None, standing, why_not or why_at_limit(user), is_proposed)


@require_POST
def open_and_buy(request: HttpRequest) -> HttpResponse:
    """Open the word, and then hand the same form on as its first order."""
    data, ticket = request.POST.dict(), TicketForm(request.POST)
    if not request.user.is_authenticated:
        return redirect(
            reverse("account_login", query={"next": go_back(request, data)["Location"]})
        )
    try:
        if not ticket.is_valid():
            raise MarketError(ticket.fault)
        term, is_new = open_subject(request.user, data.get("word", ""))
    except MarketError as error:
        messages.error(request, str(error))
        return go_back(request, data)
    if is_new:
        messages.success(request, f"You opened “{term}”. Anyone can trade it now.")
    return tickets.order(request, term.slug)
