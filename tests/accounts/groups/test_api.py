import pytest

from accounts.identity.tokens import issue_token
from tests.accounts.groups.helpers import Person
from tests.factories import make_paper


def send(person, path, **body):
    return person.client.post(f"/api/v1/{path}", body, "application/json")


@pytest.mark.parametrize("part", [slice(None), slice(-33, -1)], ids=["link", "code"])
def test_a_group_is_made_and_joined(ann, part):
    made = send(ann, "groups", name="Toy Lab")
    assert made.status_code == 201
    bob = Person("bob")
    for _ in range(2):
        joined = send(bob, "groups/join", invite=made.json()["invite"][part]).json()
    assert joined == made.json() | {"is_owner": False, "invite": None}
    assert bob.client.get("/api/v1/groups").json()["items"] == [joined]
    assert send(bob, "groups/join", invite="").status_code == 404


def test_papers_and_votes_are_added_and_taken_back(ann, bob):
    new, old = make_paper().arxiv_id, make_paper(arxiv_id="hep-th/9901001").arxiv_id
    assert [ann.api("put", f"/papers/{new}").status_code for _ in range(2)] == [201, 200]
    added = bob.api("put", f"/papers/{old}v1", reason="Old").json()
    assert (added["reason"], added["suggested_by"], added["presenter"]) == ("Old", "bob", None)
    for person in (ann, bob, bob):
        person.api("put", f"/papers/{old}/vote")
    assert ann.agenda() == [(old, 2), (new, 0)]
    following = ann.api("get", "/papers?limit=1").json()["next"]
    assert [item["paper"]["id"] for item in ann.client.get(following).json()["items"]] == [new]
    assert bob.api("delete", f"/papers/{old}/vote").status_code == 204
    assert ann.agenda() == [(old, 1), (new, 0)]
    assert bob.api("delete", f"/papers/{new}").json()["code"] == "forbidden"
    assert bob.api("delete", f"/papers/{old}").status_code == 204
    assert ann.agenda() == [(new, 0)]
    assert ann.api("put", "/papers/2603.99999").status_code == 404


def test_comments_and_the_archive_are_read(ann, bob):
    ann.suggest(paper := make_paper())
    comments = f"/papers/{paper.arxiv_id}/comments"
    assert bob.api("post", comments, text=" ").status_code == 422
    added = bob.api("post", comments, text="Zebra").json()
    assert ann.api("get", comments).json()["items"] == [added]
    ann.post("discuss", paper=paper.arxiv_id)
    [filed] = bob.api("get", "/archive?q=zebra").json()["items"]
    assert (filed["discussed_on"], ann.agenda()) == (str(ann.group.today), [])


def test_members_leave_and_the_owner_revokes_and_deletes(ann, bob, group):
    assert bob.api("delete", "/members/ann").status_code == 403
    assert bob.api("delete", "/members/bob").status_code == 204
    assert [member["handle"] for member in ann.api("get", "/members").json()["items"]] == ["ann"]
    assert ann.api("post", "/invite").json()["invite"] != group.invite_url
    assert send(bob, "groups/join", invite=group.invite_url).status_code == 404
    assert ann.api("delete").status_code == 204
    assert ann.api("get").status_code == 404


def test_a_read_only_token_is_not_given_the_invitation(client, ann, group):
    headers = {"Authorization": f"Bearer {issue_token(ann.user, 'reading', read_only=True)}"}
    assert client.get("/api/v1/groups", headers=headers).json()["items"][0]["invite"] is None
    assert ann.client.get("/api/v1/groups").json()["items"][0]["invite"] == group.invite_url
