from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event

import pytest
from django.db import connection, transaction
from hypothesis import example, given
from hypothesis import strategies as st

from markets.models import Settlement
from papers.models import Term
from papers.storing.term_history import Prefilter, count_new_terms
from papers.text.matching import Matcher, Word, prose
from peerrevenue import pipeline, tasks
from tests.factories import MONDAY, make_listing
from tests.markets.helpers import FRIDAY_BEFORE

# Each is a way to write one letter.
SPELLINGS = [
    ["o", "O", "ø", "Ø", "ö", "o\u0308", "&ouml;", "<b>o</b>", "o\xad", "ｏ"],
    ["l", "Ł", "<i>L</i>"],
    ["ss", "ß", "SS"],
    ["fi", "ﬁ", "fı", "Fİ"],
    [" ", "-", "–", "&nbsp;"],
    ["α", "Α"],
]


@st.composite
def two_spellings(draw):
    letters = draw(st.lists(st.sampled_from(SPELLINGS), min_size=1, max_size=5))
    return ["".join(draw(st.sampled_from(ways)) for ways in letters) for _ in range(2)]


@given(two_spellings())
@example(["Moller", "M<b>ø</b>ller"])
def test_the_sieve_passes_whatever_the_matcher_finds(spellings):
    word, html = Word("w", (prose(spellings[0]),)), f"<p>On {spellings[1]}.</p>"
    assert Prefilter([word]).may_match(html) or not Matcher([word]).find(prose(html))


def test_the_sieve_stops_a_paper_without_the_word():
    assert not Prefilter([Word("w", ("spin ice",))]).may_match("<p>On α-ice.</p>")


def test_a_change_of_forms_drops_the_mentions_that_no_longer_match(db):
    make_listing(MONDAY, papers=5, widget=3, gizmo=1)
    term = Term.objects.create(slug="widget", name="widget")
    count_new_terms()
    assert term.counts.get().mentions == 3
    Term.objects.filter(pk=term.pk).update(name="gizmo", counted_at=None)
    count_new_terms()
    assert (term.mentions.count(), term.counts.get().mentions) == (1, 1)


def test_a_count_that_is_stopped_leaves_the_word_for_the_next(db):
    make_listing(MONDAY, papers=2, widget=1)
    Term.objects.create(slug="widget", name="widget")
    stop = Event()
    stop.set()
    pipeline.settle(stop=stop)
    assert count_new_terms() == 1


def test_a_listing_settles_while_a_new_word_is_being_counted(db, monkeypatch):
    make_listing(FRIDAY_BEFORE, history=True, papers=2, agent=1)
    tasks.settle()
    Term.objects.create(slug="widget", name="widget")

    def count_slowly(progress):
        make_listing(MONDAY, papers=2, agent=1, widget=1)
        tasks.settle()
        assert Settlement.objects.get().day == MONDAY
        return count_new_terms(progress)

    monkeypatch.setattr(pipeline, "count_new_terms", count_slowly)
    monkeypatch.setattr(tasks.settle, "delay", tasks.settle)
    tasks.count_words()
    assert Term.objects.get(slug="widget").counts.get(listing=MONDAY).mentions == 1


@pytest.mark.slow
def test_a_new_word_gets_a_count_for_a_listing_that_is_committed_as_it_finishes(transactional_db):
    word = Term.objects.create(slug="widget", name="widget")

    def count_the_word():
        try:
            return count_new_terms()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        make_listing(MONDAY, papers=2)
        counting = pool.submit(count_the_word)
        wait([counting], timeout=1)
    assert counting.result() == 1
    assert word.counts.get().papers == 2
