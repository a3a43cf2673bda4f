from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from markets.lifecycle.curation import retire_word
from markets.lifecycle.settlement import settle_due
from markets.models import Stock
from markets.trading.orders import place_order
from papers.models import Term
from tests.factories import MONDAY, make_listing

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _history(db, settings):
    settings.ARXIV_FETCH = False
    make_listing(MONDAY, papers=10, history=True, wombat=1, wombats=3)
    settle_due()


@pytest.fixture
def run(tmp_path):
    def run(text):
        (tmp_path / "words").write_text(text, encoding="utf-8")
        call_command("import_words", tmp_path / "words", stdout=(out := StringIO()))
        return out.getvalue()

    return run


def wombat():
    return Stock.objects.live().get(term__slug="wombat")


def test_a_new_word_is_counted_and_opens_by_itself(run):
    assert "1 added, 0 updated, 0 unchanged, 0 refused" in run("word,forms\nwombat,wombats\n")
    assert wombat().index == 300


def test_importing_twice_or_as_a_plain_list_changes_nothing(run):
    run("word,forms\nwombat,wombats\n")
    before = list(Term.objects.order_by("pk").values()), wombat().ticks.get().pk
    assert "1 unchanged" in run("word,forms\nwombat,wombats\n")
    assert "2 unchanged" in run("Wombat\nschrodinger\n")
    assert (list(Term.objects.order_by("pk").values()), wombat().ticks.get().pk) == before


def test_a_word_that_nobody_has_traded_is_opened_afresh_with_its_new_forms(run):
    run("wombat\n")
    assert wombat().index == 100
    assert "1 updated" in run("word,forms\nwombat,wombats\n")
    assert wombat().index == 300


def test_a_traded_word_keeps_its_forms_until_it_is_retired(run, user):
    run("wombat\n")
    term = wombat().term
    assert place_order(user, term, "buy", key="k", shares="1").status == "filled"
    out = run("word,forms\nwombat,wombats\nnumbat,\n")
    assert "refused line 2 (wombat): This word has been traded" in out
    assert ("1 added" in out, wombat().term.forms, wombat().index) == (True, [], 100)
    retire_word(term)
    assert "1 updated" in run("word,forms\nwombat,wombats\n")


def test_words_that_differ_only_in_symbols_are_different_words(run):
    run("C\nC++\nc\n")
    assert Term.objects.get(slug="c-plus-plus").name == "C++"
    assert Term.objects.get(slug="c").name == "C"


@pytest.mark.parametrize(("text", "cause"), [("", "no words"), ("123\n", "every row")])
def test_a_file_that_gives_no_word_is_a_failure(run, text, cause):
    with pytest.raises(CommandError, match=cause):
        run(text)


def test_a_stroke_on_a_letter_makes_no_second_word(run):
    assert "1 added, 0 updated, 1 unchanged" in run("Łojasiewicz\nLojasiewicz\n")
    assert Term.objects.get(slug="lojasiewicz").name == "Łojasiewicz"


def test_two_stored_words_that_differ_by_a_stroke_stay_two(run):
    for name in ("Łojasiewicz", "Lojasiewicz"):
        Term.objects.create(name=name, slug=name.lower())
    run("word,forms\nLojasiewicz,KL inequality\n")
    forms = dict(Term.objects.filter(name__endswith="ojasiewicz").values_list("slug", "forms"))
    assert forms == {"łojasiewicz": [], "lojasiewicz": ["KL inequality"]}
