"""Words that are limited to some fields."""

import pytest

from papers.catalogue.vocabulary import current_vocabulary
from papers.display.cards import highlight_abstract
from papers.importing.word_files import read_words
from papers.models import Term, TermCount
from papers.storing.counting import count_listing
from papers.storing.initial_data import add_shipped_data
from papers.storing.term_history import count_new_terms
from papers.text.matching import Matcher, Word
from tests.factories import MONDAY, make_paper
from tests.papers.shipped_words import MATCHER

ABSTRACT = "We study the widget."


@pytest.fixture
def widget(db):
    term = Term.objects.create(slug="widget", name="widget", only_in=["cs"])
    count_new_terms()
    return term


@pytest.mark.parametrize(
    ("word", "own", "other"),
    [
        ("quantization", "cs", "physics"),
        ("diffusion", "cs", "math"),
        ("alignment", "cs", "q-bio"),
        ("inflation", "physics", "econ"),
        ("lattice", "math", "physics"),
    ],
)
def test_a_shipped_word_counts_only_in_its_own_sense(word, own, other):
    assert MATCHER.find(word, {own}) == MATCHER.find(word, {own, other}) == {word}
    assert MATCHER.find(word, {other}) == set()


def test_a_limited_word_is_counted_in_its_fields_against_all_papers(widget):
    for categories in (["cs.DC"], ["hep-th", "cs.LG"], ["hep-th"], ["math.CO"]):
        make_paper(abstract=ABSTRACT, categories=tuple(categories))
    count_listing(MONDAY)
    assert TermCount.objects.values_list("mentions", "papers").get(term=widget) == (2, 4)


def test_it_is_highlighted_only_in_its_fields(widget):
    ours, theirs = (make_paper(abstract=ABSTRACT, categories=(c,)) for c in ("cs.DC", "hep-th"))
    assert "/words/widget/" in highlight_abstract(ours, current_vocabulary())
    assert "/words/widget/" not in highlight_abstract(theirs, current_vocabulary())


def test_a_late_cross_list_changes_what_is_shown_but_not_what_was_counted(widget):
    paper = make_paper(abstract=ABSTRACT, categories=("hep-th",))
    count_listing(MONDAY)
    make_paper(arxiv_id=paper.arxiv_id, abstract=ABSTRACT, categories=("hep-th", "cs.LG"))
    states = widget.mentions.values_list("in_current_text", "in_counted_text")
    assert list(states) == [(True, False)]
    Term.objects.filter(pk=widget.pk).update(counted_at=None)
    count_new_terms()
    assert list(states.all()) == [(True, False)]
    assert TermCount.objects.get(term=widget).mentions == 0


def test_a_longer_word_of_another_field_does_not_hide_a_shorter_one():
    longer = Word("long", ("spin model",), only_in=frozenset(["physics"]))
    html = Matcher([longer, Word("spin", ("spin",))]).highlight("a spin model", {"cs"})
    assert html == 'a <a class="word" href="/words/spin/">spin</a> model'


def test_only_repeats_are_marked_as_repeats():
    html = MATCHER.highlight("An agent, a GPU, two agents.", mark_repeats=True)
    assert html.count("data-repeat") == 1
    assert html.endswith("data-repeat>agents</a>.")


def test_a_file_names_fields_by_code_or_in_full_and_an_unknown_one_is_refused():
    file = read_words(b"word,Only in\nwidget,Physics|CS\ngadget,alchemy\n")
    assert [row.word.only_in for row in file.rows] == [("cs", "physics")]
    assert "'alchemy' is not one of cs" in file.refusals[0].reason


def test_an_upgrade_adds_a_shipped_word_unless_a_curator_has_it_as_a_form(db):
    Term.objects.filter(slug__in=["kv-cache", "prefill"]).delete()
    Term.objects.create(slug="attention-cache", name="attention cache", forms=["KV-cache"])
    make_paper(abstract="Prefill fills the KV cache.")
    add_shipped_data()
    count_new_terms()
    assert Term.objects.get(slug="prefill").mentions.count() == 1
    assert not Term.objects.filter(slug="kv-cache").exists()
