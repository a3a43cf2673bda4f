"""Load the demo's topics from the phrase banks, and vary their popularity over time."""

import math
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random

from peerrevenue.demo.grammar import Slots

BANKS = ("learning", "systems", "mathematics", "astronomy", "physics", "quantitative")

CRAZE_WIDTH = 18  # Listings from a craze's peak to where it has fallen to about a third.
CRAZE_HEIGHT = 0.2  # At its peak, the share of its bank's papers that take it up.
CRAZE_FLOOR = 0.004


@dataclass(frozen=True)
class Trend:
    """A popularity that peaks every `period` listings, at e**swing times its typical level."""

    peak: int
    period: int
    swing: float

    @classmethod
    def invent(cls, name: str, swing: float) -> "Trend":
        random = Random(name)
        return cls(peak=random.randrange(140), period=random.randrange(70, 140), swing=swing)

    def level(self, number: int) -> float:
        phase = (number - self.peak) % self.period / self.period
        return math.exp(self.swing * math.cos(math.tau * phase))


@dataclass(frozen=True)
class Craze:
    """A method that comes into fashion and goes out again. It is not a shipped word."""

    phrase: str
    text: str  # The sentence that explains it.
    peak: int
    period: int

    def chance(self, number: int) -> float:
        distance = min((number - self.peak) % self.period, (self.peak - number) % self.period)
        return CRAZE_FLOOR + CRAZE_HEIGHT * math.exp(-((distance / CRAZE_WIDTH) ** 2))


@dataclass(frozen=True)
class Topic:
    categories: tuple[str, ...]  # The primary, then those that a paper may be cross-listed in.
    share: float
    daily: bool  # Whether every listing has a paper on it.
    trend: Trend
    title_case: bool
    slots: Slots
    tools: dict[str, Trend]
    crazes: tuple[Craze, ...]

    def choose_slots(self, number: int, random: Random) -> Slots:
        """Return one paper's phrases: a tool to mention in passing, and perhaps a craze."""
        levels = [trend.level(number) for trend in self.tools.values()]
        slots = {**self.slots, "tool": random.choices(list(self.tools), levels)}
        for craze in self.crazes:
            if random.random() < craze.chance(number):
                # Trends takes a phrase for a subject only if titles have it too.
                titles = [title for title in slots["title"] if "@method" in title]
                return slots | {"method": {craze.phrase: craze.text}, "title": titles}
        return slots


@cache
def load_topics() -> tuple[Topic, ...]:
    return tuple(topic for name in BANKS for topic in _read_bank(name))


def _read_bank(name: str) -> Iterator[Topic]:
    bank = tomllib.loads((files("peerrevenue.demo") / f"phrases/{name}.toml").read_text("utf-8"))
    tools = {tool: Trend.invent(tool, swing=0.8) for tool in bank["tools"]["usual"]}
    crazes = tuple(Craze(**craze) for craze in bank["crazes"])
    for topic in bank["topics"]:
        gentle = Trend.invent(" ".join(topic["categories"]), swing=0.25)
        yield Topic(
            categories=tuple(topic["categories"]),
            share=topic["share"],
            daily=topic.get("daily", False),
            trend=Trend(**topic["trend"]) if "trend" in topic else gentle,
            title_case=bank.get("title_case", False),
            slots=bank["slots"] | topic["slots"],
            tools=tools,
            crazes=crazes,
        )
