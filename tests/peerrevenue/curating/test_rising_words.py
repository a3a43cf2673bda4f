from datetime import timedelta
from threading import Event

import pytest
from django.core.management import call_command
from django.utils import timezone

from accounts.models import Watch
from papers.arxiv import calendar
from papers.models import PhraseCount, Proposal, RisingWord, Term
from papers.rising import sweep
from papers.rising.sweep import update_rising_words
from papers.storing.counting import count_listing
from papers.storing.ingest import store_papers
from peerrevenue import tasks
from tests.factories import MONDAY, make_record
from tests.pages import links, text_of, texts
from tests.peerrevenue.curating.helpers import act, logged

DAYS = calendar.listing_days(MONDAY, MONDAY + timedelta(weeks=3))
ICE = {"title": "On Spin Ices", "abstract": "We melt a spin ice, and two spin ices."}


def publish(days, ices=0, **options):
    papers = [ICE] * ices + [{}] * (4 - ices)
    store_papers([make_record(listed_on=day, **paper) for day in days for paper in papers])
    for day in days:
        count_listing(day, **options)


@pytest.fixture
def risen(db):
    publish(DAYS[:7], imported=True)
    publish(DAYS[7:12], ices=3, imported=True)
    tasks.find_rising_words()


def test_a_rise_is_given_with_its_evidence_and_queued(client, risen, capsys):
    [word] = client.get("/api/v1/rising-words").json()["items"]
    assert (word["word"], word["papers"], word["beyond_chance"]) == ("spin ice", 15, True)
    assert Proposal.objects.waiting().get().forms == ["spin ices"]
    call_command("find_rising_words")
    assert "spin ice: 15 papers in 6 listings, against hardly any" in capsys.readouterr().out


@pytest.mark.slow
def test_the_page_shows_the_readers_own_fields_or_a_chosen_one(reader, user, risen):
    def stories(path):
        return texts(reader.get(path), ".stories tbody tr:has(.rise)")

    assert stories("/trends/") == stories("/market/rising/") == ["spin ice 15 0"]
    assert texts(reader.get("/trends/"), ".stories tr:has(.fall)") == ["toy result 9 24"]
    Watch.objects.create(user=user, kind="category", value="math.AG")
    assert stories("/trends/") == []
    assert stories("/trends/?category=cs.DC") == stories("/trends/?category=") == ["spin ice 15 0"]
    [address] = links(reader.get("/trends/?category=cs"), "spin ice")
    assert "In Computer Science, 62% of papers" in text_of(reader.get(address))


def test_only_new_or_recounted_listings_are_read_or_those_of_older_rules(risen):
    assert not update_rising_words()
    publish([DAYS[12], DAYS[11]], ices=1, imported=True)
    PhraseCount.objects.filter(listing=DAYS[0]).update(version=1, packed=b"")
    read = []
    assert update_rising_words(progress=read.append)
    assert read == [1, 2, 3]


@pytest.mark.slow
def test_older_listings_are_taken_in_once_they_stop_arriving(risen, time_machine):
    publish([MONDAY - timedelta(days=3)], ices=4, imported=True)
    tasks.find_rising_words()
    assert RisingWord.objects.get().expected == 0
    time_machine.move_to(timezone.now() + 2 * sweep.LULL)
    tasks.find_rising_words()
    assert RisingWord.objects.get().expected == pytest.approx(4 * 24 / 28, abs=0.01)


def test_a_sweep_that_is_stopped_is_finished_by_the_next(db):
    publish(DAYS[:3])
    stop = Event()
    assert not update_rising_words(stop, lambda listings: stop.set())
    assert PhraseCount.objects.count() == 1
    assert update_rising_words()


def test_a_rejected_word_is_neither_shown_nor_queued_again(curator, risen):
    act(curator, "proposal", "reject", Proposal.objects.get())
    assert curator.get("/api/v1/rising-words").json()["items"] == []
    assert "spin ice" not in text_of(curator.get("/trends/"))
    publish([DAYS[12]], ices=4)
    update_rising_words()
    assert not RisingWord.objects.exists()
    assert Proposal.objects.get().status == "rejected"
    assert logged() == [("spin ice", "Rejected.")]


@pytest.mark.slow
@pytest.mark.parametrize(("action", "opens"), [("approve", False), ("approve_and_open", True)])
def test_proposals_are_approved_in_bulk_and_only_once(curator, risen, action, opens):
    proposals = [Proposal.objects.get(), Proposal.objects.create(key="qgp", name="QGP")]
    assert "spin ices" in texts(
        curator.get(f"/admin/papers/proposal/{proposals[0].pk}/change/"), "mark"
    )
    for _ in range(2):
        act(curator, "proposal", action, *proposals)
    added = Term.objects.filter(counted_at=None).order_by("slug")
    assert list(added.values_list("slug", "forms", "case_sensitive", "opens_itself")) == [
        ("qgp", ["QGPs"], True, opens),
        ("spin-ice", ["spin ices"], False, opens),
    ]
    assert not RisingWord.objects.shown().exists()


@pytest.mark.slow
def test_an_early_sign_is_given_as_such_and_not_queued(client, db, monkeypatch):
    monkeypatch.setattr("papers.models.rising.MAX_DOUBT", 0)
    publish(DAYS[:5])
    publish(DAYS[5:10], ices=3)
    update_rising_words()
    assert client.get("/api/v1/rising-words").json()["items"][0]["beyond_chance"] is False
    assert not Proposal.objects.exists()


def test_with_too_few_listings_the_page_says_so(client, db):
    response = client.get("/market/rising/")
    assert "takes at least 10 listings" in text_of(response)
    assert not response.cookies
