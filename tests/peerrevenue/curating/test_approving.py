import pytest

from papers.curating.proposals import approve_proposal
from papers.curating.subjects import other_number
from peerrevenue.proposals.nominations import propose_word
from tests.factories import make_paper


def approve(user, word):
    return approve_proposal(propose_word(user, word).proposal, opens=True)


def test_an_approved_word_gets_its_plural_and_the_field_that_uses_it(user):
    for category in ("math.AG", "math.CO", "hep-th"):
        make_paper(abstract="On a widget variety.", categories=(category,))
    term = approve(user, "widget variety")
    assert (term.forms, term.field) == (["widget varieties"], "math")


def test_a_word_that_no_paper_uses_yet_still_gets_its_plural(user):
    assert approve(user, "ZORP").forms == ["ZORPs"]


@pytest.mark.parametrize("pair", ["cache caches", "mesh meshes", "policy policies", "GPU GPUs"])
def test_each_number_leads_to_the_other(pair):
    one, many = pair.split()
    assert (other_number(one), other_number(many)) == (many, one)


@pytest.mark.parametrize("word", ["analysis", "robotics", "model merging", "GPT-4"])
def test_some_words_have_no_other_number(word):
    assert other_number(word) == ""
