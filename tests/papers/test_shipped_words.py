import pytest

from papers.text.matching import Matcher, Word
from tests.papers.shipped_words import MATCHER, ROWS, WORDS


def test_every_row_is_complete_and_every_field_has_words():
    assert {tuple(row) for row in ROWS} == {("word", "forms", "except", "field", "case_sensitive")}
    assert {row["case_sensitive"] for row in ROWS} == {"", "yes"}
    fields = {"cs", "math", "physics", "stat", "eess", "econ", "q-bio", "q-fin"}
    assert {row["field"] for row in ROWS} == fields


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
        ("vision-language models", {"vision", "language"}),
        ("the Navier–Stokes equations", {"navier-stokes"}),
        ("videos on a Galaxy S25", {"video"}),
        ("has drawn considerable attention", set()),
        ("the standard model of a queue", set()),
        ("within 50 Mpc", set()),
    ],
)
def test_words_are_found_in_their_subject_sense(text, slugs):
    assert MATCHER.find(text) == slugs
