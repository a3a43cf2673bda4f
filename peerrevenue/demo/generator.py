"""Invent a day's papers for the demo. The same arguments always give the same papers."""

from collections.abc import Iterable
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
TITLE_TRIES = 50  # After years of listings, a topic may have no new title left.
COMMENTS = "Invented for the demo. «8..42» pages, «2..12» figures"


@dataclass(frozen=True)
class InventedPaper:
    title: str
    abstract: str
    authors: str
    categories: tuple[str, ...]
    comments: str


def invent_listing(day: date, number: int, used_titles: Iterable[str] = ()) -> list[InventedPaper]:
    """Return the papers of listing `number`, counted from 0, each with a title of its own."""
    random = Random(f"listing {number}")
    size = TYPICAL_SIZES[day.weekday()] + random.randint(-SIZE_SPREAD, SIZE_SPREAD)
    dealer = Dealer(random)
    used, papers = set(used_titles), []
    for topic in _pick_topics(size, number, random):
        for _ in range(TITLE_TRIES):
            paper = _invent_paper(topic, number, dealer)
            if paper.title not in used:
                break
        used.add(paper.title)
        papers.append(paper)
    return papers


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
    writer = Writer(topic.choose_slots(number, random), dealer)
    primary, *others = topic.categories
    return InventedPaper(
        title=capitalise(writer.write("@title"), every_word=topic.title_case),
        abstract=writer.write("@abstract"),
        authors=invent_authors(primary, random),
        categories=(primary, *(other for other in others if random.random() < CROSS_LIST_CHANCE)),
        comments=writer.write(COMMENTS),
    )
