import pytest
from django.test import Client

from accounts.identity.users import delete_account
from accounts.profile.export import export_account
from papers.curating.proposals import approve_proposal
from papers.models import Proposal
from peerrevenue.proposals import nominations
from peerrevenue.proposals.nominations import propose_word
from tests.factories import bearer, make_user
from tests.pages import select, text_of

PROPOSE = "/market/rising/propose/"


def post(user, **body):
    return Client().post("/api/v1/proposals", body, "application/json", headers=bearer(user))


def test_readers_who_propose_one_word_in_any_spelling_share_a_proposal(reader, user):
    page = text_of(reader.post(PROPOSE, {"word": " spin  ice ", "reason": "Cool."}, follow=True))
    assert "Your proposals spin ice waiting" in page
    reader.post(PROPOSE, {"word": "spin ice"})
    assert post(make_user(), word="Spin-Ices").json()["word"] == "spin ice"
    assert Proposal.objects.get().nominations.count() == 2
    [own] = Client().get("/api/v1/proposals", headers=bearer(user)).json()["items"]
    assert (own["reason"], own["status"]) == ("Cool.", "waiting")


def test_a_visitors_proposal_waits_for_them_to_sign_in(client, user):
    resume = client.post(PROPOSE, {"word": "spin ice"}).url.partition("next=")[2]
    assert not Proposal.objects.exists()
    client.force_login(user)
    client.get(resume.replace("%2F", "/"))
    assert Proposal.objects.get().name == "spin ice"


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        ({"word": "Agents"}, "already one of our words"),
        ({"word": "123"}, "has no letter"),
        ({"word": "a\0b"}, "unprintable"),
        ({"word": "one two three four five six"}, "at most 5 words"),
        ({"word": "spin ice", "reason": "a\0b"}, "plain text"),
    ],
)
def test_a_bad_proposal_is_refused_with_the_reason(reader, user, data, fault):
    for response in (reader.post(PROPOSE, data), post(user, **data)):
        assert response.status_code == 422
        assert fault in text_of(response)
    assert not Proposal.objects.exists()


def test_a_rejected_word_cannot_be_proposed_again(user):
    Proposal.objects.create(key="spin ice", name="spin ice", status="rejected")
    assert "already decided against" in post(user, word="spin ices").json()["detail"]


def test_an_approved_word_that_was_deleted_can_be_proposed_again(user):
    approve_proposal(propose_word(user, "spin ice").proposal, opens=False).delete()
    assert post(make_user(), word="spin ices").json()["status"] == "waiting"
    assert Proposal.objects.waiting().get().nominations.count() == 2


def test_a_reader_can_propose_only_so_many_a_day(user, monkeypatch):
    monkeypatch.setattr(nominations, "MAX_A_DAY", 2)
    statuses = [post(user, word=word).status_code for word in ("foo", "bar", "baz", "foo")]
    assert statuses == [201, 201, 429, 201]
    assert 86_000 < int(post(user, word="baz")["Retry-After"]) <= 86_400
    assert Proposal.objects.count() == 2


def test_a_readers_text_stays_text_for_curators(curator, user):
    proposal = propose_word(user, "<img src=x>", "<script>alert(1)</script>").proposal
    page = curator.get(f"/admin/papers/proposal/{proposal.pk}/change/").text
    assert "<script>alert(1)" in text_of(page)
    assert not select(page, "img[src=x]")


def test_a_readers_proposals_are_exported_and_go_with_their_account(user):
    proposal = propose_word(user, "spin ice", "Cool.").proposal
    assert export_account(user)["proposed_words"][0]["reason"] == "Cool."
    delete_account(user)
    assert not proposal.nominations.exists()
