"""Place, cancel and fill orders."""

from dataclasses import replace

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from markets.models import Order, Position, Side, Stock, Trader
from markets.models.orders import MAX_KEY_LENGTH
from markets.pricing.errors import InvalidOrderError, KeyReusedError, MarketError
from markets.pricing.holdings import Deal, Holding
from markets.status.hours import market_hours
from markets.trading.ledger import move_price, post, posting_for
from markets.trading.locks import lock_stock
from markets.trading.quotes import Amount, Quote, Ticket, quote_ticket, read_ticket, refuse_word
from markets.trading.traders import lock_trader
from papers.lib.locks import locked
from papers.models import Term

MAX_QUEUED = 100
# An order that finds the market open but others still waiting works off this many of them.
QUEUE_HELPING = 8
BEHIND_OTHERS = "behind_others"


def place_order(
    user: AbstractBaseUser,
    term: Term,
    side: str,
    *,
    key: str,
    shares: Amount = None,
    credits: Amount = None,
    limit: Amount = None,
) -> Order:
    """Fill, queue or refuse an order. The same key returns the same order, and charges once.

    A refusal is an order too, with its `code` and `reason`. Raises `InvalidOrderError` for what
    cannot be understood, and `KeyReusedError`. Call it outside any transaction.
    """
    ticket = read_ticket(side, shares, credits, limit)
    if not (key.strip() and key.isprintable() and len(key) <= MAX_KEY_LENGTH):
        raise InvalidOrderError("key", f"Give a key of 1 to {MAX_KEY_LENGTH} printable characters.")
    order = _place(user, term, ticket, key)
    if order.code == BEHIND_OTHERS:
        run_queue(at_most=QUEUE_HELPING, awaited=order.pk)
        order.refresh_from_db()
    return order


def cancel_order(user: AbstractBaseUser, order_id: int) -> Order:
    """Cancel a queued order. Raise `Order.DoesNotExist`, or `MarketError` if it is too late."""
    Order.objects.filter(pk=orders_of(user).get(pk=order_id).pk).end(Order.Status.CANCELLED)
    order = orders_of(user).get(pk=order_id)
    if order.status != Order.Status.CANCELLED:
        raise MarketError(f"That order has already been {order.status}.")
    return order


def orders_of(user: AbstractBaseUser) -> QuerySet[Order]:
    """Return the user's orders, newest first."""
    return Order.objects.filter(trader__user=user.pk).select_related("term").order_by("-id")


def run_queue(at_most: int | None = None, *, awaited: int | None = None) -> int:
    """Fill or refuse queued orders, oldest first, while the market is open. Return how many.

    `at_most` counts those that someone else took first too. Otherwise requests that help at the
    same time would each be held until the whole queue had gone, and leave no thread for readers.
    Each outcome is news to the order's owner, but for the `awaited` order, whose owner is here.
    """
    done = tried = 0
    while tried != at_most and (oldest := Order.objects.queued().order_by("pk").first()):
        tried += 1
        with transaction.atomic():
            stock = lock_stock(oldest.term_id)
            trader = locked(Trader.objects.all()).get(pk=oldest.trader_id)
            # It may have been cancelled, or taken by another worker, while we waited for the locks.
            if order := locked(Order.objects.queued().filter(pk=oldest.pk)).first():
                if not market_hours().open:
                    break
                order.trader = trader
                position = _find_position(trader, stock)
                ticket = replace(_ticket_of(order), limit=order.limit)
                _execute(order, _quote(order, ticket, stock, position), stock, position)
                order.waited = order.pk != awaited
                order.save()
                if order.waited:
                    Trader.objects.filter(pk=trader.pk).update(has_news=True)
                done += 1
    return done


@transaction.atomic
def _place(user: AbstractBaseUser, term: Term, ticket: Ticket, key: str) -> Order:
    stock = lock_stock(term.pk)
    trader = lock_trader(user)
    if earlier := Order.objects.filter(trader=trader, key=key).first():
        if (earlier.term_id, _ticket_of(earlier)) != (term.pk, ticket):
            raise KeyReusedError("That key was used for a different order. Use a new one.")
        return earlier
    if trader.closed_at:
        raise MarketError("This account has been closed.")

    order = Order(trader=trader, key=key, term=term, side=ticket.side, asked_limit=ticket.limit)
    order.shares = order.asked_shares = ticket.shares
    order.credits = order.asked_credits = ticket.credits
    position = _find_position(trader, stock)
    quote = _quote(order, ticket, stock, position)
    order.limit = quote.limit if quote.deal else ticket.limit
    if quote.deal and (wait := _reason_to_wait(order)):
        if Order.objects.queued().filter(trader=trader).count() < MAX_QUEUED:
            order.status, (order.code, order.reason) = Order.Status.QUEUED, wait
            order.save()
            return order
        reason = f"You have {MAX_QUEUED} orders queued, which is the most allowed."
        quote = replace(quote, code="queue_full", reason=reason)
    _execute(order, quote, stock, position)
    order.save()
    return order


def _reason_to_wait(order: Order) -> tuple[str, str] | None:
    # Asked with the word locked: a settlement has then either finished or not yet moved its price.
    hours = market_hours()
    if not hours.open:
        return "closed", hours.reason
    if Order.objects.queued().filter(Q(term=order.term_id) | Q(trader=order.trader_id)).exists():
        return BEHIND_OTHERS, "Orders placed while the market was closed are being filled first."
    return None


def _find_position(trader: Trader, stock: Stock | None) -> Position | None:
    if stock is None:
        return None
    return Position.objects.filter(trader=trader, stock=stock).first()


def _ticket_of(order: Order) -> Ticket:
    return Ticket(Side(order.side), order.asked_shares, order.asked_credits, order.asked_limit)


def _quote(order: Order, ticket: Ticket, stock: Stock | None, position: Position | None) -> Quote:
    if stock is None or not stock.takes_orders:
        return refuse_word(ticket, order.term)
    holding = position.holding if position else Holding()
    return quote_ticket(ticket, stock.curve, holding, order.trader.cash)


def _execute(order: Order, quote: Quote, stock: Stock | None, position: Position | None) -> None:
    order.code, order.reason, order.ended_at = quote.code, quote.reason, timezone.now()
    if quote.ok and quote.deal and stock:
        order.status, order.shares, order.credits = Order.Status.FILLED, quote.shares, quote.credits
        _fill(order, quote.deal, stock, position or Position(trader=order.trader, stock=stock))
    else:
        order.status = Order.Status.REFUSED


def _fill(order: Order, deal: Deal, stock: Stock, position: Position) -> None:
    posting = posting_for(deal, order.side, order.trader, stock)
    post([posting])
    order.transfer = posting.transfer

    position.shares, position.cost, position.lock = deal.holding
    if position.shares:
        position.save()
    else:
        position.delete()
    move_price(stock, deal)
