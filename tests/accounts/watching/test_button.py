import pytest
from django.template import Context, Template
from django_htmx.middleware import HtmxDetails

from accounts.watching import changes
from papers.models import Author, Term
from tests.accounts.watching.helpers import HTMX, mute, muted, press, watch, watched
from tests.factories import make_paper
from tests.pages import select, text_of

pytestmark = pytest.mark.django_db


def test_a_visitor_sees_the_button_without_a_token_or_a_cookie(client):
    response = client.get("/papers/cs.DC/")
    assert "Watch Distributed Computing" in text_of(response)
    assert "csrfmiddlewaretoken" not in response.text
    assert not response.cookies


def test_the_button_changes_in_place(reader, user):
    response = press(reader, "watch", "category", "cs.DC", headers=HTMX)
    assert "Watching Distributed Computing" in text_of(response)
    assert not select(response, "html")
    assert watched(user) == [("category", "cs.DC")]
    assert "Watching Distributed Computing" in text_of(reader.get("/papers/cs.DC/"))

    response = press(reader, "unwatch", "category", "cs.DC", headers=HTMX)
    assert "Watch Distributed Computing" in text_of(response)
    assert watched(user) == []


def test_without_javascript_it_returns_to_the_page_and_says_what_happened(reader):
    response = press(reader, "watch", "category", "cs.DC", next="/papers/cs.DC/?view=titles")
    assert response.url == "/papers/cs.DC/?view=titles"
    assert "You are watching Distributed Computing." in text_of(reader.get(response.url))


def test_pressing_twice_watches_once(reader, user):
    for _ in range(2):
        press(reader, "watch", "category", "cs.DC")
    assert watched(user) == [("category", "cs.DC")]


@pytest.mark.parametrize(
    ("kind", "typed", "stored"),
    [
        ("category", " CS.dc ", ("category", "cs.DC")),
        ("category", "cmp-lg", ("category", "cs.CL")),
        ("category", "math", ("category", "math")),
        ("word", "Agents", ("word", "agent")),
        ("word", "zebrafish", ("search", "zebrafish")),
        ("word", "toy  result", ("search", '"toy result"')),
        ("author", "Lemma, Ann", ("author", "ann-lemma")),
        ("author", r"P\'al Erd\H{o}s", ("author", "pal-erdos")),
    ],
)
def test_what_is_typed_is_stored_one_way(reader, user, kind, typed, stored):
    press(reader, "watch", kind, typed)
    assert watched(user) == [stored]


@pytest.mark.parametrize(
    ("do", "kind", "value", "cause"),
    [
        ("watch", "category", "cs.XX", "no archive or category"),
        ("watch", "planet", "Mars", "Choose a category"),
        ("watch", "author", "  ", "blank"),
        ("watch", "author", "123", "not a name"),
        ("watch", "author", "a" * 201, "at most 200"),
        ("watch", "search", "a" * 501, "longer than 500"),
        ("watch", "search", "cat:cs.XX", "cs.XX"),
        ("watch", "search", "a\0b", "not text"),
        ("watch-initials", "word", "agent", "Only an author"),
        ("admire", "category", "cs.DC", "do: choose"),
    ],
)
def test_a_refusal_names_its_cause(reader, user, do, kind, value, cause):
    response = press(reader, do, kind, value, headers=HTMX)
    assert response.status_code == 400
    assert cause in text_of(response)
    assert watched(user) == []


def test_a_word_is_either_watched_or_muted(reader, user):
    watch(user, "word", "agent")
    assert "Unmute" in text_of(press(reader, "mute", "word", "agent", headers=HTMX))
    assert (watched(user), muted(user)) == ([], [("word", "agent")])
    press(reader, "watch", "word", "agent")
    assert (watched(user), muted(user)) == ([("word", "agent")], [])


def test_muting_cross_lists_keeps_the_category(reader, user):
    watch(user, "category", "cs.DC")
    press(reader, "mute", "category", "cs.DC")
    assert watched(user) == muted(user) == [("category", "cs.DC")]
    press(reader, "unmute", "category", "cs.DC")
    assert muted(user) == []


def test_a_word_starts_in_the_readers_categories_and_widens_with_one_press(reader, user):
    watch(user, "category", "cs.DC")
    assert "In your categories" in text_of(press(reader, "watch", "word", "agent", headers=HTMX))
    assert "In your categories" not in text_of(
        press(reader, "widen", "word", "agent", headers=HTMX)
    )
    assert user.watches.get(kind="word").scope == "all"


def test_the_limit_is_enforced_and_costs_the_reader_nothing(reader, user, monkeypatch):
    monkeypatch.setattr(changes, "MAX_RULES", 1)
    watch(user, "category", "cs.DC")
    mute(user, "word", "agent")
    response = press(reader, "watch", "word", "agent", next="/watchlist/")
    assert "You have 1 watches, which is the limit" in text_of(reader.get(response.url))
    assert (watched(user), muted(user)) == ([("category", "cs.DC")], [("word", "agent")])
    assert press(reader, "watch", "category", "cs.DC", headers=HTMX).status_code == 200


def test_searches_have_a_lower_limit(reader, user):
    for n in range(changes.MAX_SEARCHES):
        watch(user, "search", f"toy{n}")
    assert "are searches" in text_of(press(reader, "watch", "search", "more", headers=HTMX))
    assert press(reader, "watch", "category", "cs.DC", headers=HTMX).status_code == 200


def test_words_authors_and_searches_have_buttons_that_share_two_queries(
    rf, user, django_assert_num_queries
):
    make_paper()
    watch(user, "author", "Ann Lemma")
    request = rf.get("/somewhere/")
    request.user, request.htmx = user, HtmxDetails(request)
    context = {
        "request": request,
        "term": Term.objects.get(slug="agent"),
        "author": Author.objects.get(slug="ann-lemma"),
        "query": "<b>toy",
    }
    with django_assert_num_queries(2):
        word, author, search = (
            Template("{% load watching %}{% watch_button " + what + " %}").render(Context(context))
            for what in (
                "'word' term.slug term.name",
                "'author' author.slug author.name",
                "'search' query",
            )
        )
    assert "Watch “agent”" in text_of(word)
    assert "Watching Ann Lemma" in text_of(author)
    assert "Watch this search" in text_of(search)
    assert not select(search, "b")
