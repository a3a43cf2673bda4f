"""Say in plain words how common a topic is, and how that has changed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.contrib.humanize.templatetags.humanize import apnumber

from papers.trends.counts import Point, Z
from papers.trends.topics import Field, Topic

RECENT_LISTINGS = 20
MIN_COMPARED = 5
LOOK_BACK = timedelta(days=182)
MIN_CHANGE = 1.1

_FRACTIONS = {2: "half", 3: "a third", 4: "a quarter", 5: "a fifth", 10: "a tenth"}


@dataclass(frozen=True)
class Summary:
    """The latest listings, and as many six months before or, failing that, the earliest."""

    now: Point
    then: Point | None
    listings: int

    @property
    def share(self) -> str:
        """Write the present share, as in "1 paper in 60"."""
        if not self.now.mentions:
            return "no recent paper"
        if self.now.percent >= 20:
            return f"{self.now.percent:.0f}% of papers"
        return f"1 paper in {_round(self.now.papers / self.now.mentions):,.0f}"

    @property
    def change(self) -> str:
        """Write the change, as in "twice as many as six months ago". Empty if none can be told."""
        now, then = self.now, self.then
        if then is None or not (now.mentions or then.mentions):
            return ""
        days = (now.end - then.end).days
        number, unit = (round(days / 30.4), "month") if days > 55 else (round(days / 7), "week")
        ago = f"{apnumber(number)} {unit}s ago" if number > 1 else "a week ago"
        if not then.mentions:
            return f"against none {ago}"
        if not now.mentions:
            return f"against {then.mentions:,} {ago}"
        ratio = now.percent / then.percent
        if 1 / MIN_CHANGE < ratio < MIN_CHANGE:
            return f"about as many as {ago}"
        if not _differ(now, then):
            return f"with no clear change from {ago}"
        return f"{_compare(ratio)} {ago}"

    def sentence(self, topic: Topic, field: Field, *, by_name: bool = False) -> str:
        verb = "mention" if topic.is_phrase else "match"
        if self.now.percent < 20:
            verb += "s" if topic.is_phrase else "es"
        what = f"“{topic.text}”" if by_name else "it"
        return (
            ", ".join(filter(None, [f"In {field}", f"{self.share} {verb} {what}", self.change]))
            + "."
        )


def summarise(listings: Sequence[Point]) -> Summary:
    """Summarise a topic's counts, of which there must be one at least."""
    span = min(RECENT_LISTINGS, len(listings) // 2)
    if span < MIN_COMPARED:
        return Summary(Point.total(listings), None, len(listings))
    long_ago = [point for point in listings[:-span] if point.end <= listings[-1].end - LOOK_BACK]
    earlier = long_ago[-span:] if len(long_ago) >= span else listings[:span]
    return Summary(Point.total(listings[-span:]), Point.total(earlier), span)


def _differ(now: Point, then: Point) -> bool:
    """Tell whether two shares are further apart than chance would put them."""
    both = Point.total([then, now]).percent
    error = math.sqrt(both * (100 - both) * (1 / now.papers + 1 / then.papers))
    return abs(now.percent - then.percent) > Z * error


def _compare(ratio: float) -> str:
    if ratio >= 2.5:
        return f"{apnumber(int(_round(ratio)))} times as many as"
    if ratio >= 1.85:
        return "twice as many as"
    if ratio < 0.55 and (fraction := _FRACTIONS.get(round(1 / ratio))):
        return f"{fraction} as many as"
    return f"{min(round(abs(ratio - 1) * 20) * 5, 95)}% {'more' if ratio > 1 else 'fewer'} than"


def _round(number: float) -> float:
    """Round to a whole number with two significant figures."""
    return round(float(f"{number:.2g}"))
