"""Serve the API for quotes and orders."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from ninja import Header, Query, Router, Status
from ninja.pagination import paginate

from markets.api.portfolio import owner
from markets.api.schemas import OrderIn, OrderOut, QuoteOut, RefusalOut
from markets.api.words import find_word
from markets.models import Order
from markets.models.orders import MAX_KEY_LENGTH
from markets.pricing.errors import InvalidOrderError, KeyReusedError, MarketError
from markets.trading.orders import cancel_order, orders_of, place_order
from markets.trading.quotes import Quote, quote_order
from papers.api.errors import ApiError, ErrorOut
from papers.api.paging import CursorPaging

router = Router(tags=["Trading"])

KEY_HEADER = "Idempotency-Key"


@contextmanager
def _api_errors() -> Iterator[None]:
    try:
        yield
    except Order.DoesNotExist:
        raise Http404("You have no such order.") from None
    except InvalidOrderError as error:
        field = KEY_HEADER if error.field == "key" else error.field
        raise ApiError(422, "invalid", f"{field}: {error}") from None
    except KeyReusedError as error:
        raise ApiError(409, "key_reused", str(error)) from None
    except MarketError as error:
        raise ApiError(409, "conflict", str(error)) from None


@router.get("quote", response={200: QuoteOut, 404: ErrorOut})
def get_quote(request: HttpRequest, asked: Query[OrderIn]) -> Quote:
    """What an order would come to now, or why it would be refused. It changes nothing."""
    with _api_errors():
        return quote_order(owner(request), find_word(asked.word), asked.side, **asked.amounts())


@router.post(
    "orders", response={201: OrderOut, 404: ErrorOut, 409: ErrorOut, 422: RefusalOut | ErrorOut}
)
def create_order(
    request: HttpRequest,
    asked: OrderIn,
    key: Annotated[str, Header(alias=KEY_HEADER, min_length=1, max_length=MAX_KEY_LENGTH)],
) -> Status[Order]:
    """Fill an order or, while the market is closed, queue it.

    Make up a new `Idempotency-Key` for each order. Sending it again returns the same order as it
    now stands, and never charges twice.
    """
    with _api_errors():
        term = find_word(asked.word)
        order = place_order(owner(request), term, asked.side, key=key, **asked.amounts())
    if order.status == Order.Status.REFUSED:
        refusal = ApiError(422, order.code, order.reason)
        refusal.extra = OrderOut.from_orm(order).model_dump()
        raise refusal
    return Status(201, order)


@router.get("orders", response=list[OrderOut])
@paginate(CursorPaging)
def list_orders(request: HttpRequest, status: Order.Status | None = None) -> QuerySet[Order]:
    """Your orders, newest first."""
    orders = orders_of(owner(request))
    return orders.filter(status=status) if status else orders


@router.get("orders/{order_id}", response=OrderOut)
def get_order(request: HttpRequest, order_id: int) -> Order:
    with _api_errors():
        return orders_of(owner(request)).get(pk=order_id)


@router.delete("orders/{order_id}", response={200: OrderOut, 409: ErrorOut})
def delete_order(request: HttpRequest, order_id: int) -> Order:
    """Cancel a queued order."""
    with _api_errors():
        return cancel_order(owner(request), order_id)
