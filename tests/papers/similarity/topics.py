"""Invented papers on a few subjects that share no telling word."""

from tests.factories import make_paper

TOPICS = {
    "bees": ("q-bio.PE", "Honeybee colonies", "Foraging workers dance to recruit the hive."),
    "knots": ("math.GT", "Torus knots", "Braid closures have distinct Jones polynomials."),
    "stars": ("astro-ph.SR", "Neutron stars", "Pulsar glitches reveal a superfluid crust."),
    "raft": ("cs.DC", "Raft consensus", "Replicas elect a leader despite network partitions."),
}


def paper_on(topic, more="", **fields):
    category, title, abstract = TOPICS[topic]
    defaults = {"categories": (category,), "title": title, "abstract": f"{abstract} {more}"}
    return make_paper(**defaults | fields)


def ids(*papers):
    return [paper.arxiv_id for paper in papers]
