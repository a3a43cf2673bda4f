from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

from ninja import Field, Schema
from pydantic import BeforeValidator, ConfigDict, PlainSerializer

from markets.models import Order, Side, Snapshot
from markets.portfolio import Line


def _as_text(value: object) -> object:
    """Let a JSON number stand for the digits that it was written with."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{Decimal(repr(value)):f}"
    return value


AmountIn = Annotated[str | None, BeforeValidator(_as_text)]
Exact = Annotated[Decimal, PlainSerializer(lambda value: f"{value:f}", return_type=str)]
Rounded = Annotated[Decimal, PlainSerializer(lambda value: f"{value:z.6f}", return_type=str)]


class WordOut(Schema):
    slug: str
    name: str
    forms: list[str]
    field: str
    status: Literal["open", "halted", "retired", "unopened"]
    index: Exact | None = Field(None, description="Null unless it is open or halted.")
    price: Exact | None = None
    depth: Exact | None = None
    change_listing: Rounded | None = Field(None, description="In per cent.")
    change_week: Rounded | None = None
    change_month: Rounded | None = None
    volume: Exact | None = Field(None, description="Credits traded in the past week.")


class WordDetailOut(WordOut):
    reason: str = Field(description="Why it is not trading. Empty if it is.")


class HistoryOut(Schema):
    day: date
    papers: int
    mentions: int
    index: Exact | None = Field(None, description="Null for a word that has never opened.")
    price: Exact | None = Field(None, description="Just after the listing.")
    volume: Exact | None = Field(None, description="Credits traded since the listing before.")


class MarketOut(Schema):
    open: bool
    reason: str
    changes_at: datetime | None = Field(description="When it is expected to close or reopen.")


class StandingOut(Schema):
    rank: int
    trader: str
    gain: Exact
    worth: Exact
    day: date = Field(description="The listing that the table stands at.")

    @staticmethod
    def resolve_trader(standing: Snapshot) -> str:
        return str(standing.trader)


class OrderIn(Schema):
    # A misspelt "limit" must not pass for an order without one.
    model_config = ConfigDict(extra="forbid")

    word: str = Field(max_length=100, description="Its slug.")
    side: Side
    shares: AmountIn = Field(None, description="Give this or `credits`.", examples=["20"])
    credits: AmountIn = Field(None, description="What the shares should come to.", examples=[None])
    limit: AmountIn = Field(
        None,
        description="The worst average price to accept. By default 5% worse than the quote.",
        examples=[None],
    )


class QuoteOut(Schema):
    ok: bool = Field(description="Whether it would fill at this price, were the market open.")
    code: str
    reason: str
    side: Side
    shares: Exact
    credits: Exact
    cash: Exact = Field(description="The change in your cash.")
    lock: Exact = Field(description="The change in the position's lock.")
    average_price: Exact
    price_after: Rounded
    impact: Rounded = Field(description="How far the price would move, in per cent.")
    limit: Exact


class OrderOut(Schema):
    id: int
    status: Order.Status
    word: str
    side: Side
    shares: Exact | None = Field(description="As filled; until then, as asked.")
    credits: Exact | None = Field(description="As filled; until then, as asked.")
    average_price: Rounded | None
    limit: Exact | None
    code: str
    reason: str = Field(description="Why it is queued or was refused.")
    placed_at: datetime
    ended_at: datetime | None

    @staticmethod
    def resolve_word(order: Order) -> str:
        return order.term.slug


class RefusalOut(Schema):
    """A refused order also carries all the fields of an order."""

    code: str
    detail: str


class PositionOut(Schema):
    word: str
    shares: Exact = Field(description="Negative for a short.")
    cost: Exact = Field(description="The cash that went into it.")
    lock: Exact
    worth: Exact = Field(description="The cash that closing it now would bring, with its lock.")
    profit: Exact

    @staticmethod
    def resolve_word(line: Line) -> str:
        return line.term.slug


class PortfolioOut(Schema):
    cash: Exact
    locked: Exact
    worth: Exact = Field(description="Cash, plus each position's worth.")
    positions: list[PositionOut]
