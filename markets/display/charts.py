"""Work out the geometry of charts and sparklines, with no database.

Positions are percentages of the plot, from its top left. Lines are stretched to fit and labels
are only placed, so one drawing serves a phone and a desk.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from django.utils.dateformat import format as format_date

from markets.pricing.formatting import MINUS, Number

MAX_GRID_STEPS = 7
MAX_DATE_LABELS = 5
# A range is never drawn as narrower than this share of its values, so that noise looks like noise.
MIN_SPAN = 0.01


class Series(NamedTuple):
    """One value for each day of the chart, or None where it has none. `style` is a CSS class.

    With `floor`, it is drawn as the band between those values and its own.
    """

    style: str
    values: Sequence[Number | None]
    dots: bool = False
    floor: Sequence[float] = ()


class Stroke(NamedTuple):
    style: str
    path: str


class Label(NamedTuple):
    at: float
    text: str


@dataclass(frozen=True)
class Chart:
    strokes: list[Stroke]
    levels: list[Label]
    dates: list[Label]


def draw_chart(
    days: Sequence[date], series: Sequence[Series], *, as_share: bool = False
) -> Chart | None:
    """Lay out a chart, with no gaps for weekends. Return None if there is nothing to draw."""
    values = [float(value) for one in series for value in one.values if value is not None]
    if not values:
        return None
    levels, places = choose_levels(0 if as_share else min(values), max(values))
    unit = "%" if as_share else ""
    low, high = levels[0], levels[-1]
    return Chart(
        strokes=[Stroke(one.style, _outline(one, low, high)) for one in series],
        levels=[
            Label(_height(level, low, high), f"{level:,.{places}f}{unit}".replace("-", MINUS))
            for level in levels
        ],
        dates=_label_dates(days),
    )


def draw_sparkline(values: Sequence[float]) -> str:
    """Return an SVG path in whole numbers, since a page may hold hundreds."""
    low, high = _widen(min(values), max(values))
    points = (
        f"{_across(n, len(values)):.0f} {_height(value, low, high):.0f}"
        for n, value in enumerate(values)
    )
    return f"M{' '.join(points)}"


def choose_levels(low: float, high: float) -> tuple[list[float], int]:
    """Round numbers that enclose a range, and the decimal places that tell them apart."""
    low, high = _widen(low, high)
    rough = (high - low) / MAX_GRID_STEPS
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * times for times in (1, 2, 5, 10, 20) if power * times >= rough)
    levels = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return levels, max(0, -math.floor(math.log10(step)))


def _widen(low: float, high: float) -> tuple[float, float]:
    if low == high == 0:
        return 0, 1
    margin = max(0, MIN_SPAN * max(abs(low), abs(high)) - (high - low)) / 2
    return low - margin, high + margin


def _across(position: int, count: int) -> float:
    return round(100 * position / (count - 1), 2) if count > 1 else 50


def _height(value: float, low: float, high: float) -> float:
    return round(100 * (high - value) / (high - low), 1)


def _outline(series: Series, low: float, high: float) -> str:
    path = _trace(series.values, low, high, series.dots)
    for position, value in reversed(list(enumerate(series.floor))):
        path += f"L{_across(position, len(series.floor)):g} {_height(value, low, high):g}"
    return path


def _trace(values: Sequence[Number | None], low: float, high: float, dots: bool) -> str:
    path, joined = [], False
    for position, value in enumerate(values):
        if value is not None:
            point = f"{_across(position, len(values)):g} {_height(float(value), low, high):g}"
            # A stroke of almost no length shows as a dot, which keeps a lone value in sight.
            path.append(f"L{point}" if joined else f"M{point}h.01")
        joined = value is not None and not dots
    return "".join(path)


def _label_dates(days: Sequence[date]) -> list[Label]:
    months = [n for n, (a, b) in enumerate(pairwise(days), 1) if a.month != b.month]
    if len(months) >= 3:
        positions, pattern = months, "M Y" if len(months) > 8 else "M"
    else:
        positions, pattern = [days.index(day) for day in dict.fromkeys(days)], "j M"
    every = math.ceil(len(positions) / MAX_DATE_LABELS)
    chosen = positions[every // 2 :: every]
    return [Label(_across(n, len(days)), format_date(days[n], pattern)) for n in chosen]
