import re
from collections import Counter
from datetime import date, timedelta
from functools import cache
from random import Random

import pytest
from math_core import LatexToMathML

from papers.text.matching import Matcher, Word
from peerrevenue.demo.generator import invent_listing
from peerrevenue.demo.grammar import Dealer, Writer, capitalise
from peerrevenue.demo.topics import load_topics
from tests.papers.shipped_words import MATCHER

MONDAY = date(2026, 6, 1)
FORMULA = re.compile(r"\$(.+?)\$")


@cache
def listing(number):
    return invent_listing(MONDAY + timedelta(days=number), number)


def papers_of(numbers):
    return [paper for number in numbers for paper in listing(number)]


def rates(numbers, matcher=MATCHER):
    """Papers per 1,000 that mention each word."""
    papers = papers_of(numbers)
    texts = [FORMULA.sub("\n", f"{paper.title}\n{paper.abstract}") for paper in papers]
    counts = Counter(slug for text in texts for slug in matcher.find(text))
    return Counter({slug: 1000 * count / len(papers) for slug, count in counts.items()})


def test_a_listing_depends_only_on_its_day_and_number():
    first = invent_listing(MONDAY, 3)
    assert invent_listing(MONDAY, 4) != first
    assert invent_listing(MONDAY, 3) == first


@pytest.mark.parametrize("number", [0, 1, 2, 3, 4, 5, 6, 59, 1000, 100_000])
def test_every_listing_is_full_and_varied(number):
    papers = listing(number)
    primaries = Counter(paper.categories[0] for paper in papers)
    assert 110 <= len(papers) <= 150
    assert len({paper.title for paper in papers}) == len(papers)
    assert primaries["cs.DC"] >= 4
    assert len(primaries) >= 20
    assert any(len(paper.categories) > 1 for paper in papers)


def test_a_listing_avoids_the_titles_that_were_used_before():
    titles = [paper.title for paper in listing(0)]
    for _ in range(5):  # The same number again is the worst case.
        titles += [paper.title for paper in invent_listing(MONDAY, 0, titles)]
    assert len(set(titles)) == len(titles) == 6 * len(listing(0))


def test_papers_are_finished_prose_and_marked_as_invented():
    for paper in papers_of(range(10)):
        words = FORMULA.sub("x", f"{paper.title}. {paper.abstract}")
        assert not re.search(r"[@«»|$]|\.\.|  |\b(\w+) \1\b", words), words
        assert 60 <= len(paper.abstract.split()) <= 220
        assert paper.comments.startswith("Invented for the demo. ")
        assert 1 <= len(set(paper.authors.split(", "))) == paper.authors.count(",") + 1 <= 9
        assert len(set(paper.categories)) == len(paper.categories)


def test_every_formula_is_valid_tex():
    formulas = {tex for paper in papers_of(range(10)) for tex in FORMULA.findall(paper.abstract)}
    converter = LatexToMathML()
    assert len(formulas) > 100
    for tex in formulas:
        assert converter.convert_with_local_state(tex, displaystyle=False).startswith("<math")


def test_authors_recur_and_keep_to_their_field():
    written = Counter(
        (name, paper.categories[0])
        for paper in papers_of(range(10))
        for name in paper.authors.split(", ")
    )
    assert len({name for name, _ in written}) == len(written)
    assert sum(count > 1 for count in written.values()) > len(written) / 2


def test_over_a_hundred_shipped_words_are_common_enough_to_trade():
    assert sum(5 <= rate <= 200 for rate in rates(range(10)).values()) >= 100


def test_words_rise_fall_and_come_back():
    early, late, later = rates(range(5)), rates(range(55, 60)), rates(range(140, 145))
    assert late["agent"] > 2 * early["agent"]
    assert later["agent"] < late["agent"] / 1.5
    assert late["diffusion"] < early["diffusion"] / 2
    assert later["diffusion"] > 2 * late["diffusion"]


def test_crazes_are_not_shipped_words():
    phrases = {craze.phrase for topic in load_topics() for craze in topic.crazes}
    assert len(phrases) >= 5
    assert MATCHER.find("\n".join(phrases)) == set()


def test_a_craze_surges_at_the_end_of_the_first_sixty_listings():
    matcher = Matcher([Word("craze", ("model merging",))])
    assert rates(range(10), matcher)["craze"] < 10
    assert rates(range(57, 60), matcher)["craze"] > 30


def test_a_paper_keeps_its_choices_and_their_paired_sentences():
    slots = {"method": {"«a|a»1": "one", "b2": "two"}}
    dealer = Dealer(Random(0))
    papers = {Writer(slots, dealer).write("@method @method_text @method «7..7»") for _ in range(2)}
    assert papers == {"a1 one a1 7", "b2 two b2 7"}


def test_titles_are_capitalised_as_their_field_does():
    title = "Wren: towards multi-agent use of LLMs. II. the end"
    assert (
        capitalise(title, every_word=True) == "Wren: Towards Multi-Agent Use of LLMs. II. The End"
    )
    assert (
        capitalise(title, every_word=False) == "Wren: towards multi-agent use of LLMs. II. The end"
    )
