"""Which moves make the headlines."""

from collections.abc import Iterable
from dataclasses import dataclass

from markets.models import Stock
from markets.status.prices import MOVERS_MIN_INDEX

SHOWN = 5


@dataclass(frozen=True)
class Movers:
    up: list[Stock]
    down: list[Stock]
    traded: list[Stock]


def pick_movers(stocks: Iterable[Stock]) -> Movers:
    trading = [stock for stock in stocks if stock.status == Stock.Status.OPEN]
    common = [stock for stock in trading if stock.index >= MOVERS_MIN_INDEX]
    by_change = sorted(common, key=lambda stock: stock.change_listing)
    by_volume = sorted(trading, key=lambda stock: -stock.volume)
    return Movers(
        up=[stock for stock in by_change[::-1][:SHOWN] if stock.change_listing > 0],
        down=[stock for stock in by_change[:SHOWN] if stock.change_listing < 0],
        traded=[stock for stock in by_volume[:SHOWN] if stock.volume],
    )
