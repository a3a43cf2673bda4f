from copy import copy

import pytest
from django.core import serializers
from django.core.exceptions import FieldError
from django.db.models import F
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
    assert Paper.objects.values(text=F("abstract_text")).get()["text"] == FORMS["abstract_text"]
    assert Paper.objects.values("abstract_text").distinct().count() == 1
    assert Authorship.objects.values_list("paper__abstract_text")[0] == (FORMS["abstract_text"],)


def test_setting_one_form_changes_neither_the_others_nor_a_copy(paper):
    before = copy(paper)
    paper.abstract_text = "Changed."
    paper.save()
    assert Paper.objects.values(*FORMS).get() == FORMS | {"abstract_text": "Changed."}
    assert before.abstract_text == FORMS["abstract_text"]


@pytest.mark.parametrize("name", ["abstract_html", "abstract_text"])
def test_only_loads_a_form_at_once_and_defer_when_it_is_read(
    paper, name, django_assert_num_queries
):
    with django_assert_num_queries(1):
        assert getattr(Paper.objects.only(name).get(), name) == FORMS[name]
    with django_assert_num_queries(2):
        assert getattr(Paper.objects.defer(name).get(), name) == FORMS[name]


@pytest.mark.parametrize("method", ["only", "defer"])
def test_only_and_defer_reach_a_form_through_a_relation(paper, method):
    authorships = Authorship.objects.select_related("paper")
    found = getattr(authorships, method)("paper__abstract_text")[0]
    assert found.paper.abstract_text == FORMS["abstract_text"]


def test_create_takes_the_forms(paper):
    columns = ("listed_on", "day_source", "primary_category_id", "typesetter", "categories")
    made = Paper.objects.create(arxiv_id="2603.99999", **Paper.objects.values(*columns)[0], **FORMS)
    assert Paper.objects.values(*FORMS).get(pk=made.pk) == FORMS


@pytest.mark.parametrize(
    "write",
    [
        lambda paper, fields: paper.save(update_fields=fields),
        lambda paper, fields: Paper.objects.bulk_update([paper], fields),
    ],
)
def test_a_form_is_saved_and_refreshed_by_name(paper, write):
    stale = Paper.objects.get()
    paper.abstract_text, paper.abstract = "Changed.", "Not saved."
    write(paper, ["abstract_text"])
    stale.refresh_from_db(fields=["abstract_text"])
    assert stale.abstract_text == "Changed."
    assert Paper.objects.values(*FORMS).get() == FORMS | {"abstract_text": "Changed."}


@pytest.mark.parametrize(
    "use",
    [
        lambda: Paper.objects.filter(abstract_text__contains="cat"),
        lambda: Paper.objects.exclude(abstract_html=""),
        lambda: Authorship.objects.filter(paper__abstract_text__icontains="cat"),
        lambda: Paper.objects.filter(abstract=F("abstract_text")),
        lambda: Paper.objects.order_by("abstract_text"),
        lambda: Paper.objects.values_list(Length("abstract_text")),
        lambda: Paper.objects.update(abstract_html="<p>New.</p>"),
        lambda: Paper.objects.update(abstract_text=F("abstract")),
        lambda: Paper.objects.update(comments=F("abstract_text")),
    ],
)
def test_a_query_that_would_read_compressed_bytes_says_why_not_and_what_to_do(paper, use):
    with pytest.raises(FieldError, match=r"is stored compressed.*Query `abstract`.*save\(\)"):
        list(use())


def test_the_two_typeset_forms_take_less_room_than_one_did():
    abstract = " ".join(f"Step {n**3} holds." for n in range(70))
    make_paper(abstract=abstract)
    assert Paper.objects.values_list(Length("abstracts"), flat=True).get() < len(abstract)


def test_dumpdata_and_loaddata_keep_them(paper):
    [loaded] = serializers.deserialize("json", serializers.serialize("json", [paper]))
    assert {name: getattr(loaded.object, name) for name in FORMS} == FORMS
