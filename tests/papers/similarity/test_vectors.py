import numpy as np
import pytest

from papers.search.features import Text, make_vector
from papers.similarity.index import Index
from papers.similarity.ranking import rank_papers, score_papers


def vectors(*abstracts):
    return [make_vector(Text("", abstract, ())) for abstract in abstracts]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Schrödinger Operators", "schrodinger operator"),
        ("Navier–Stokes", "Navier-Stokes"),
        ("the tori of 1984", "a torus"),
        ("dark, matter", "matter. Dark"),
    ],
)
def test_spelling_and_filler_make_no_difference(one, other):
    assert vectors(one) == vectors(other) != [b""]


def test_the_order_of_neighbouring_words_counts():
    assert vectors("control theory") != vectors("theory control")


def test_a_vector_is_made_as_the_stored_ones_were():
    vector = make_vector(Text("Erdős", "red fox, a fox", ["cs.DC"]))
    assert vector.hex() == "410a08000273700001c7af0082ac5204023cdb0a"


def test_the_index_agrees_with_comparing_one_by_one():
    held = vectors("red fox den", "red hen", "fox, hen and fox", "", "blue whale")
    index = Index(held)
    cosines = index.compare(held)
    for vector, row in zip(held, cosines, strict=True):
        assert row == pytest.approx(index.compare_with([vector], held), abs=1e-6)
    assert np.diag(cosines) == pytest.approx([1, 1, 1, 0, 1])


def test_a_rare_word_counts_for_more_than_a_common_one():
    index = Index(vectors("model, ant", "quasar, bee", *["model"] * 5))
    [cosines] = index.compare(vectors("model, quasar"))
    assert cosines[1] > cosines[0] > 0


def test_one_liked_papers_matches_leave_room_for_anothers():
    index = Index(vectors(*["honeybee hive"] * 30, "torus knot, braid"))
    scores = score_papers(index, vectors("honeybee hive", "torus knot"))
    assert scores.totals[30] < scores.totals[:30].min()
    assert 30 in rank_papers(scores, np.arange(31))[:10]
