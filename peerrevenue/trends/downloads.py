"""Give a trend's chart as SVG and PNG, for a slide or a link's preview, and its counts as CSV."""

import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import wrap
from typing import NamedTuple

import resvg_py
from django.conf import settings
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from markets.display.spreadsheets import csv_response
from papers.views.queries import read_query
from peerrevenue.trends.charts import Trend, TrendForm

FONTS = Path(__file__).parent / "fonts"
PNG_ZOOM = 1.5  # The drawing is 1,200 by 630, the shape of a link's preview.
PLOT_WIDTH, PLOT_HEIGHT = 1000, 350
SENTENCE_WIDTH = 104  # In characters.
LEGEND_WIDTH, LEGEND_CHARACTERS = 1080, 85

# Each line's colour, as in charts.css, and dashes that tell it apart in black and white.
PENS = [
    ("#0a5f66", "none"),
    ("#9a3f1e", "12 8"),
    ("#211d17", "3 6"),
    ("#a87b12", "0.1 8"),
    ("#8570c2", "14 8 0.1 8"),
]


class Drawing(NamedTuple):
    name: str
    key_at: int
    colour: str
    dashes: str
    band: str
    line: str


@require_safe
def chart_svg(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_draw(_read_trend(request)), "image/svg+xml; charset=utf-8")


@require_safe
def chart_png(request: HttpRequest) -> HttpResponse:
    trend = _read_trend(request)
    svg = _draw(trend)
    return HttpResponse(trend.history.remember(svg, lambda: _rasterise(svg)), "image/png")


@require_safe
def chart_csv(request: HttpRequest) -> HttpResponse:
    trend = _read_trend(request)
    rows = (
        [
            p.start,
            line.topic.text,
            p.papers,
            p.mentions,
            *(round(n, 4) for n in (p.percent, *p.band)),
        ]
        for line in trend.lines
        for p in line.points
    )
    head = ["start", "phrase", "papers", "mentions", "percent", "low", "high"]
    return csv_response("trend.csv", head, rows)


def _read_trend(request: HttpRequest) -> Trend:
    asked = read_query(TrendForm(request.GET))
    if not asked["q"]:
        raise BadRequest("Name what to chart, as in ?q=kv+cache,flash+attention.")
    trend = Trend(asked["q"], asked["category"], asked["by"])
    if not trend.lines:
        raise Http404(f"No listing has a paper in {trend.field} yet.")
    return trend


def _draw(trend: Trend) -> str:
    context = {
        "trend": trend,
        "sentence": wrap(trend.sentence, SENTENCE_WIDTH, max_lines=2, placeholder="…"),
        "drawings": list(_draw_lines(trend)),
        "name_length": LEGEND_CHARACTERS // max(len(trend.lines), 3),
        "width": PLOT_WIDTH,
        "height": PLOT_HEIGHT,
        "demo": settings.DEMO,
    }
    return render_to_string("trends/chart.svg", context)


def _draw_lines(trend: Trend) -> Iterator[Drawing]:
    paths = [_enlarge(stroke.path) for stroke in trend.chart.strokes] if trend.chart else []
    count = len(trend.lines)
    for n, line in enumerate(trend.lines):
        key_at = n * LEGEND_WIDTH // max(count, 3)
        yield Drawing(line.topic.text, key_at, *PENS[n], band=paths[n], line=paths[count + n])


def _enlarge(path: str) -> str:
    """Turn a path's percentages into pixels. Slide programs would stretch a scaled line's width."""

    def place(point: re.Match[str]) -> str:
        return f"{float(point[1]) * PLOT_WIDTH / 100:g} {float(point[2]) * PLOT_HEIGHT / 100:g}"

    return re.sub(r"([\d.]+) (-?[\d.]+)", place, path)


def _rasterise(svg: str) -> bytes:
    return resvg_py.svg_to_bytes(svg, zoom=PNG_ZOOM, skip_system_fonts=True, font_dirs=[str(FONTS)])
