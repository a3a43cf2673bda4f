"""Invent the demo's authors, with surnames that nobody could take for real ones."""

from functools import cache
from itertools import product
from random import Random

from peerrevenue.demo.topics import load_topics

GIVEN_NAMES = (
    *("Ada", "Amara", "Bao", "Cyrus", "Dara", "Emeka", "Farah", "Greta", "Hana", "Idris", "Jun"),
    *("Kofi", "Leila", "Mei", "Nikhil", "Olga", "Priya", "Quentin", "Ravi", "Sana", "Tariq"),
    *("Uma", "Vera", "Wen", "Ximena", "Yuki", "Zara", r"Ren\'ee", r"Zo\"e", r"In\^es"),
    *(r"Fran\c{c}ois", r"Bj\"orn", r"Tom\'a\v{s}", r"S{\o}ren"),
)
SURNAMES = (
    *("Sublemma", "Quux", "Placeholder", "Ansatz", "Corollary", "Foobar", "Erratum", "Ibid"),
    *("Footnote", "Preprint", "Epsilon", "Scholium", "Xyzzy", "Frobnitz", "Thingummy", "Plugh"),
    *("Loremipsum", "Nullset", "Boilerplate", "Etcetera", "Stopgap", "Strawman", "Mockup"),
    *("Whatsit", "Addendum", "Asterisk", "Ampersand", "Pseudonym", "Outlier", "Subscript"),
    *("van der Dummy", "de Facto", r"Na\"ive-Guess", r"Clich\'e", r"Doppelg\"anger"),
)
TEAM_SIZES = {1: 8, 2: 18, 3: 22, 4: 18, 5: 12, 6: 9, 7: 6, 8: 4, 9: 3}
SMALL_TEAM_SIZES = {1: 30, 2: 38, 3: 24, 4: 8}


def invent_authors(category: str, random: Random) -> str:
    """Return a team from those at home in a category, written as arXiv writes it."""
    sizes = SMALL_TEAM_SIZES if category.startswith(("math", "hep-th", "econ")) else TEAM_SIZES
    size = random.choices(list(sizes), list(sizes.values()))[0]
    return ", ".join(random.sample(_communities()[category], size))


@cache
def _communities() -> dict[str, list[str]]:
    """Share the names out, with as many to each category as it has topics to write on."""
    names = [f"{given} {surname}" for given, surname in product(GIVEN_NAMES, SURNAMES)]
    Random("authors").shuffle(names)
    topics = load_topics()
    communities: dict[str, list[str]] = {}
    for place, topic in enumerate(topics):
        communities.setdefault(topic.categories[0], []).extend(names[place :: len(topics)])
    return communities
