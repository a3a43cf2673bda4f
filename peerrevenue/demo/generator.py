"""Invent a day's papers for the demo. The same day and number always give the same papers."""

from dataclasses import dataclass
from datetime import date
from random import Random

from peerrevenue.demo.authors import invent_authors
from peerrevenue.demo.grammar import Dealer, Writer, capitalise
from peerrevenue.demo.topics import Topic, load_topics

# From Monday to Sunday. As on arXiv, Tuesday's listing holds the weekend's papers.
TYPICAL_SIZES = (122, 142, 132, 128, 124, 120, 120)
SIZE_SPREAD = 8
CROSS_LIST_CHANCE = 0.25
COMMENTS = "Invented for the demo. «8..42» pages, «2..12» figures"


@dataclass(frozen=True)
class InventedPaper:
    title: str
    abstract: str
    authors: str
    categories: tuple[str, ...]
    comments: str


def invent_listing(day: date, number: int) -> list[InventedPaper]:
    """Return the papers of the demo's listing `number`, counted from 0, which falls on `day`."""
    random = Random(f"listing {number}")
    size = TYPICAL_SIZES[day.weekday()] + random.randint(-SIZE_SPREAD, SIZE_SPREAD)
    dealer = Dealer(random)
    papers: dict[str, InventedPaper] = {}
    for topic in _pick_topics(size, number, random):
        paper = _invent_paper(topic, number, dealer)
        while paper.title in papers:
            paper = _invent_paper(topic, number, dealer)
        papers[paper.title] = paper
    return list(papers.values())


def _pick_topics(size: int, number: int, random: Random) -> list[Topic]:
    topics = load_topics()
    picked = [topic for topic in topics if topic.daily]
    weights = [topic.share * topic.trend.level(number) for topic in topics]
    # Each topic gets its due, give or take a paper, or chance would drown the trends.
    scale = (size - len(picked)) / sum(weights)
    owed = random.random()
    for topic, weight in zip(topics, weights, strict=True):
        count, owed = divmod(owed + weight * scale, 1)
        picked += [topic] * int(count)
    random.shuffle(picked)
    return picked


def _invent_paper(topic: Topic, number: int, dealer: Dealer) -> InventedPaper:
    random = dealer.random
    writer = Writer({**topic.slots, "tool": [topic.pick_tool(number, random)]}, dealer)
    primary, *others = topic.categories
    return InventedPaper(
        title=capitalise(writer.write("@title"), every_word=topic.title_case),
        abstract=writer.write("@abstract"),
        authors=invent_authors(primary, random),
        categories=(primary, *(other for other in others if random.random() < CROSS_LIST_CHANCE)),
        comments=writer.write(COMMENTS),
    )
