import pytest

from papers.models.categories import Group
from papers.text.matching import Matcher, Word
from tests.papers.shipped_words import MATCHER, TERMS, WORDS


def test_every_field_has_words_and_each_word_counts_in_its_own_field():
    assert {term.field for term in TERMS} == set(Group.values)
    for term in TERMS:
        assert not term.only_in or term.field in term.only_in, term
        assert term.only_in == [code for code in Group.values if code in term.only_in], term


def test_slugs_are_unique():
    assert len({word.slug for word in WORDS}) == len(WORDS)


def test_each_form_belongs_to_exactly_one_word():
    for word in WORDS:
        for form in word.forms:
            whole = [span.slug for span in MATCHER.spans(form) if span[:2] == (0, len(form))]
            assert whole == [word.slug], form


def test_each_exception_hides_a_form_of_its_word():
    for word in WORDS:
        unguarded = Matcher([Word(word.slug, word.forms)])
        for exception in word.exceptions:
            assert unguarded.find(exception), exception
            assert word.slug not in MATCHER.find(exception), exception


@pytest.mark.parametrize(
    ("text", "slugs"),
    [
        ("multi-agent algorithms on tori", {"agent", "algorithm", "torus"}),
        ("vision-language models", {"vision", "language", "vision-language-model"}),
        ("the Navier–Stokes equations", {"navier-stokes"}),
        ("videos on a Galaxy S25", {"video"}),
        ("has drawn considerable attention", set()),
        ("the standard model of a queue", set()),
        ("within 50 Mpc", set()),
    ],
)
def test_words_are_found_in_their_subject_sense(text, slugs):
    assert MATCHER.find(text) == slugs


def test_the_everyday_words_of_a_systems_listing_are_highlighted_in_computer_science():
    words = [
        "adversarial",
        "agents",
        "algorithms",
        "alignment",
        "attention",
        "benchmarks",
        "evolution",
        "federated",
        "geometric",
        "GPU",
        "language",
        "matrix",
        "memory",
        "multimodal",
        "polynomial",
        "privacy",
        "symmetry",
        "token",
        "topologies",
        "tori",
        "videos",
        "vision",
    ]
    assert [word for word in words if not MATCHER.find(word, {"cs"})] == []
