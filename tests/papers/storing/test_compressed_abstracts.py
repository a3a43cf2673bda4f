from copy import copy

import pytest
from django.core import serializers
from django.core.exceptions import FieldError
from django.db.models.functions import Length

from papers.models import Authorship, Paper
from tests.factories import make_paper

pytestmark = pytest.mark.django_db

FORMS = {
    "abstract": r"Schr\"odinger's \emph{cat} & 猫.",
    "abstract_html": "<p>Schrödinger’s <em>cat</em> &amp; 猫.</p>",
    "abstract_text": "Schrödinger’s cat & 猫.",
}


@pytest.fixture
def paper():
    return make_paper(abstract=FORMS["abstract"])


def test_each_form_reads_as_an_attribute_and_as_a_value(paper):
    assert {name: getattr(paper, name) for name in FORMS} == FORMS
    assert Paper.objects.values(*FORMS).get() == FORMS
    assert Paper.objects.only("abstract_text").get().abstract_text == FORMS["abstract_text"]
    assert Authorship.objects.values_list("paper__abstract_text")[0] == (FORMS["abstract_text"],)


def test_setting_one_form_changes_neither_the_others_nor_a_copy(paper):
    before = copy(paper)
    paper.abstract_text = "Changed."
    paper.save()
    assert Paper.objects.values(*FORMS).get() == FORMS | {"abstract_text": "Changed."}
    assert before.abstract_text == FORMS["abstract_text"]


def test_a_lookup_is_refused_rather_than_matching_nothing():
    with pytest.raises(FieldError, match="Unsupported lookup"):
        Paper.objects.filter(abstract_text__contains="cat")


def test_the_two_typeset_forms_take_less_room_than_one_did():
    abstract = " ".join(f"Step {n**3} holds." for n in range(70))
    make_paper(abstract=abstract)
    assert Paper.objects.values_list(Length("abstracts"), flat=True).get() < len(abstract)


def test_dumpdata_and_loaddata_keep_them(paper):
    [loaded] = serializers.deserialize("json", serializers.serialize("json", [paper]))
    assert {name: getattr(loaded.object, name) for name in FORMS} == FORMS
