from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.contrib.auth.models import Group
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.identity.users import delete_account
from accounts.profile.export import export_account
from markets.lifecycle import subjects
from markets.lifecycle.curation import retire_word
from markets.lifecycle.settlement import settle_due
from markets.models import Opening, Position, Stock
from papers.models import Proposal, Term, TermCount
from papers.storing.ingest import store_papers
from papers.storing.term_history import count_new_terms
from peerrevenue.curators import GROUP
from tests.factories import bearer, make_listing, make_record, make_user
from tests.markets.helpers import assert_books_agree
from tests.pages import find_form, press, text_of, texts
from tests.papers.trends.helpers import DAYS, publish
from tests.peerrevenue.curating.helpers import act

PAGE = "/trends/?q=zorb+caches"
OTHERS = "quux, blorp, snark"


@pytest.fixture(autouse=True)
def _papers(db):
    publish(
        DAYS[:5],
        {"title": f"Zorb-Cache Tricks: {OTHERS}", "abstract": "A zorb cache, a novel trick."},
        {"abstract": f"Two zorb caches, {OTHERS}; a novel trick."},
        {"title": "Rare Birds, Towards"},
        {"title": "Towards", "abstract": "A zorb, cache."},
    )


def post(user, word):
    return Client().post("/api/v1/words", {"word": word}, "application/json", headers=bearer(user))


def counts():
    rows = TermCount.objects.filter(term__slug="zorb-cache").order_by("listing")
    return list(rows.values_list("listing", "papers", "mentions"))


@pytest.mark.slow
def test_a_reader_opens_and_buys_in_one_step_and_a_second_press_buys_no_more(reader):
    page = reader.get(PAGE)
    assert "You opened “zorb cache”" in text_of(press(reader, page, "Open and buy"))
    assert "counts once" in text_of(press(reader, page, "Open and buy"))
    assert 99 < Position.objects.get().cost <= 100
    assert "“zorb cache” trades at" in text_of(reader.get(PAGE))
    assert_books_agree()


def test_an_opened_word_settles_with_the_next_listing(user):
    post(user, "zorb cache")
    make_listing(DAYS[5], papers=4, **{"Zorb caches": 4})
    settle_due()
    assert Stock.objects.get(term__slug="zorb-cache").ticks.latest("day").mentions == 4
    assert_books_agree()


def test_its_counts_are_those_that_reading_every_paper_gives(user):
    dropped = make_record(listed_on=DAYS[5], abstract="A zorb cache.")
    store_papers([dropped])
    publish([DAYS[5]], {})
    store_papers([make_record(arxiv_id=dropped.arxiv_id, listed_on=DAYS[5], version=2)])
    post(user, "zorb cache")
    quick = counts()
    Term.objects.filter(slug="zorb-cache").update(counted_at=None)
    count_new_terms()
    assert quick == counts() == [*((day, 4, 2) for day in DAYS[:5]), (DAYS[5], 2, 1)]


def test_plurals_hyphens_and_case_make_one_word_spelt_as_papers_spell_it(user):
    replies = [post(user, word) for word in ("ZORB-caches", "zorb cache", "Zorb Caches")]
    assert [reply.status_code for reply in replies] == [201, 200, 200]
    [word] = {(r.json()["name"], *r.json()["forms"], r.json()["status"]) for r in replies}
    assert word == ("zorb cache", "zorb caches", "open")


@pytest.mark.parametrize(
    ("word", "why"),
    [
        ("rare bird", "It takes 10 papers in the last 20 listings, and this has 5."),
        ("novel trick", "the recent papers that use it, and is in 0 of 10."),
        ("towards", "It must name a subject"),
        ("123", "has no letter"),
    ],
)
def test_a_refusal_says_why_and_offers_to_watch_or_propose(reader, user, word, why):
    reply, page = post(user, word), reader.get("/trends/", {"q": word})
    assert reply.status_code == 422
    assert why in reply.json()["detail"]
    assert why in text_of(page)
    assert [bool(find_form(page, b)) for b in ("Open", "Watch", "Propose")] == [False, True, True]


def test_a_proposal_returns_to_the_trend(reader):
    page = press(reader, reader.get("/trends/?q=rare+bird"), "Propose")
    assert "You have proposed it" in text_of(page)


@pytest.mark.slow
def test_only_the_last_twenty_listings_count(user):
    publish(DAYS[5:23], {})
    assert "this has 6" in post(user, "zorb cache").json()["detail"]


def test_a_reader_opens_three_a_day(user, time_machine):
    words = ("quux", "blorp", "snark", "zorb cache", "quux")
    assert [post(user, word).status_code for word in words] == [201, 201, 201, 422, 200]
    time_machine.move_to(timezone.now() + timedelta(hours=25))
    assert post(user, "zorb cache").status_code == 201


def test_what_a_curator_or_the_operator_has_ruled_out_stays_out(user, settings):
    post(user, "quux")
    retire_word(Term.objects.get(slug="quux"))
    assert "has retired this word" in post(user, "quuxes").json()["detail"]
    Proposal.objects.create(key="blorp", name="blorp", status="rejected")
    assert "decided against" in post(user, "blorp").json()["detail"]
    settings.READERS_OPEN_WORDS = False
    assert "only curators" in post(user, "snark").json()["detail"]


@pytest.mark.slow
def test_it_is_highlighted_only_once_a_curator_approves(client, user):
    def marked():
        api = client.get("/api/v1/papers?word=zorb-cache").json()["items"][0]["abstract_html"]
        return "zorb cache" in texts(
            client.get(PAGE), ".abstract a.word"
        ), "/words/zorb-cache/" in api

    post(user, "zorb cache")
    assert marked() == (False, False)
    curator = make_user(is_staff=True)
    curator.groups.add(Group.objects.get(name=GROUP))
    client.force_login(curator)
    assert "Readers’ words to approve" in text_of(client.get("/admin/"))
    act(client, "term", "highlight_words", Term.objects.get(slug="zorb-cache"))
    assert marked() == (True, True)


def test_a_bad_amount_or_an_ended_session_opens_nothing(reader):
    address, data = find_form(reader.get(PAGE), "Open and buy")
    assert reader.post(address, data | {"amount": "lots"}).url == PAGE
    reader.logout()
    assert reader.post(address, data).url.startswith("/accounts/login/?next=%2Ftrends")
    assert not Opening.objects.exists()


def test_a_failure_at_the_last_step_leaves_nothing_behind(user, monkeypatch):
    monkeypatch.setattr(Opening.objects, "create", lambda **fields: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        subjects.open_subject(user, "zorb cache")
    assert not Term.objects.filter(slug="zorb-cache").exists()


def test_openings_are_exported_and_go_with_the_account_but_the_word_stays(user):
    post(user, "quux")
    assert export_account(user)["opened_words"][0]["word"] == "quux"
    delete_account(user)
    assert (Opening.objects.count(), Stock.objects.filter(term__slug="quux").count()) == (0, 1)


@pytest.mark.slow
@pytest.mark.django_db(transaction=True)
def test_requests_at_once_open_a_word_once_and_keep_to_the_limit(user):
    def attempt(word):
        try:
            return post(user, word).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(attempt, ["quux", "Quux", "quuxes"])) == [200, 200, 201]
        assert sorted(pool.map(attempt, ["blorp", "snark", "zorb cache"])) == [201, 201, 422]
    assert_books_agree()
