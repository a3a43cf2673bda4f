"""Define the models of `markets`, in one module for each topic."""

from markets.models.ledger import Entry, Transfer
from markets.models.openings import Opening
from markets.models.orders import Order, Side
from markets.models.settlements import Result, Settlement, Snapshot
from markets.models.stocks import Stock, Tick
from markets.models.traders import Position, Trader

__all__ = [
    "Entry",
    "Opening",
    "Order",
    "Position",
    "Result",
    "Settlement",
    "Side",
    "Snapshot",
    "Stock",
    "Tick",
    "Trader",
    "Transfer",
]
