"""Define the request and response schemas of the market's API."""

import re
from datetime import date, datetime
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from typing import Annotated, Literal

from ninja import Field, Schema
from pydantic import BeforeValidator, ConfigDict, PlainSerializer, WithJsonSchema

from markets.models import Order, Result, Side, Snapshot, Transfer
from markets.pricing.arithmetic import LIMIT_STEP
from markets.reports.portfolio import Line


def _as_text(value: object) -> object:
    """Let a JSON number stand for the digits that it was written with."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return f"{Decimal(repr(value)):f}"
    return value


_AMOUNT = WithJsonSchema({"anyOf": [{"type": "string"}, {"type": "number"}, {"type": "null"}]})
_DECIMAL = WithJsonSchema({"type": "string", "format": "decimal", "pattern": r"^-?\d+(\.\d+)?$"})
_TOO_FINE = re.compile(r"[0-9]{1,10}\.[0-9]{7,}")

AmountIn = Annotated[str | None, BeforeValidator(_as_text), _AMOUNT]
Exact = Annotated[Decimal, PlainSerializer(lambda value: f"{value:f}"), _DECIMAL]
Rounded = Annotated[Decimal, PlainSerializer(lambda value: f"{value:z.6f}"), _DECIMAL]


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


class MoversOut(Schema):
    up: list[str] = Field(description="Slugs, by their change in the latest listing.")
    down: list[str]
    traded: list[str] = Field(description="Slugs, by their volume.")


class ShareOut(Schema):
    slug: str = Field(description="For a category, its code.")
    name: str
    percent: Rounded = Field(description="Of the papers surveyed.")


class UsageOut(Schema):
    papers: int = Field(description="How many of its latest papers were surveyed.")
    categories: list[ShareOut]
    words: list[ShareOut] = Field(description="Those that appear beside it unusually often.")


class HistoryOut(Schema):
    day: date
    papers: int = Field(description="All that the listing counted.")
    mentions: int = Field(description="How many of them used the word.")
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


class BenchmarkOut(Schema):
    name: str
    gain: Exact
    worth: Exact


class SeasonOut(Schema):
    season: str = Field(description="A month, such as `2026-03`.")


class OwnStandingOut(Schema):
    hidden: bool
    season: StandingOut | None = Field(description="In the latest. Null if you are not ranked.")
    all_time: StandingOut | None


class VisibilityIn(Schema):
    model_config = ConfigDict(extra="forbid")

    hidden: bool = Field(strict=True, description="Whether the tables leave you out.")


class OrderIn(Schema):
    # A misspelt "limit" must not pass for an order without one.
    model_config = ConfigDict(extra="forbid")

    word: str = Field(max_length=100, description="Its slug.", examples=["agent"])
    side: Side
    shares: AmountIn = Field(None, description="Give this or `credits`.", examples=["20"])
    credits: AmountIn = Field(None, description="What the shares should come to.", examples=[None])
    limit: AmountIn = Field(
        None,
        description="The worst average price to accept. By default 5% worse than the quote.",
        examples=[None],
    )

    def amounts(self) -> dict[str, str | None]:
        """Return the order's amounts, with too fine a limit rounded to the cautious side."""
        limit = self.limit
        if limit and _TOO_FINE.fullmatch(limit):
            rounding = ROUND_FLOOR if self.side.pays else ROUND_CEILING
            limit = f"{Decimal(limit).quantize(LIMIT_STEP, rounding):f}"
        return {"shares": self.shares, "credits": self.credits, "limit": limit}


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


class RefusalOut(OrderOut):
    """An error that is also the refused order."""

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
    gain: Exact = Field(description="Since the starting credits.")
    positions: list[PositionOut]


class WorthOut(Schema):
    day: date
    worth: Exact = Field(description="Just after that listing.")


class ResultOut(Schema):
    day: date = Field(validation_alias="tick.day")
    word: str
    papers: int = Field(validation_alias="tick.papers")
    mentions: int = Field(validation_alias="tick.mentions")
    shares: Exact = Field(description="Held at the time. Negative for a short.")
    change: Exact = Field(description="In the position's worth.")
    stopped_out: bool

    @staticmethod
    def resolve_word(result: Result) -> str:
        return result.tick.stock.term.slug


class TransferOut(Schema):
    id: int
    at: datetime
    kind: Transfer.Kind
    word: str | None
    shares: Exact = Field(description="Negative when you sold.")
    credits: Exact
    average_price: Rounded | None
    cash_after: Exact
    cash_change: Exact = Field(description="What it added to your cash. Negative if it took some.")
    lock_change: Exact = Field(description="What it added to the credits locked for shorts.")

    @staticmethod
    def resolve_word(transfer: Transfer) -> str | None:
        return transfer.stock.term.slug if transfer.stock else None
