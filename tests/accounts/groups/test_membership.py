import json
import re

import pytest
from django.test import Client

from accounts.groups import membership
from accounts.groups.urls import one_group
from accounts.identity.users import delete_account
from accounts.library.saving import save_paper
from accounts.models import Comment, ReadingGroup, User
from accounts.models.users import invent_handle
from peerrevenue.api import api
from tests.accounts.entrance import mailed_link, sign_up
from tests.accounts.groups.helpers import Person
from tests.factories import make_paper, make_user
from tests.pages import links, one, press, text_of, texts


def handles(group):
    return list(group.members.order_by("pk").values_list("user__handle", "is_owner"))


def test_starting_a_group_twice_makes_one_and_adds_it_to_the_navigation(reader):
    page = reader.get("/library/")
    assert "Groups" not in texts(page, ".sections a")
    assert links(page, "Start a group") == ["/groups/"]
    for _ in range(2):
        page = reader.post("/groups/", {"name": "  Toy \n Lab"}, follow=True)
    assert ReadingGroup.objects.get().name == "Toy Lab"
    assert "Groups" in texts(page, ".sections a")
    assert one(page, "#invite")["value"] == ReadingGroup.objects.get().invite_url


@pytest.mark.parametrize(
    ("name", "cause"), [(" \0", "Give the group a name"), ("x" * 81, "most 80")]
)
def test_a_bad_name_is_refused_with_its_cause(reader, name, cause):
    assert cause in text_of(reader.post("/groups/", {"name": name}))
    assert not ReadingGroup.objects.exists()


@pytest.mark.usefixtures("with_smtp")
def test_an_invitation_survives_signing_up_and_confirming_on_another_device(client, group):
    press(client, client.get(group.invite_url), "Join the group")
    sign_up(client, "new@example.org")
    assert group.members.count() == 1
    link, phone = mailed_link(), Client()
    phone.post(link, follow=True)
    assert User.objects.get(email="new@example.org").reading_groups == [group]


def test_opening_an_invitation_joins_nobody_and_a_revoked_one_is_gone(ann, group, reader):
    page = reader.get(group.invite_url)
    assert group.members.count() == 1
    new = one(ann.post("members", revoke="on"), "#invite")["value"]
    assert reader.get(group.invite_url).status_code == 404
    assert press(reader, page, "Join the group").status_code == 404
    assert "You are in Toy Lab" in text_of(press(reader, reader.get(new), "Join the group"))


def every_route(group, paper):
    values = {"group_id": group.pk, "arxiv_id": paper.arxiv_id, "handle": "ann"}
    for route in one_group:
        page = str(route.pattern).replace("<path:arxiv_id>", paper.arxiv_id)
        page = "archive.bib" if route.name == "group-export" else page
        yield from ((method, f"/groups/{group.pk}/{page}") for method in ("get", "post"))
    for path, methods in api.get_openapi_schema()["paths"].items():
        if "{group_id}" in path:
            yield from ((method, path.format(**values)) for method in methods)


@pytest.mark.slow
@pytest.mark.parametrize("who", ["a stranger", "a removed member"])
def test_to_anyone_else_every_route_answers_as_if_there_were_no_such_group(ann, group, who):
    ann.suggest(paper := make_paper())
    other = Person("cyd")
    if who == "a removed member":
        assert other.join(group).get().status_code == 200
        ann.post("members", remove="cyd")
        assert other.client.get(group.invite_url).status_code == 404
    routes = list(every_route(group, paper))
    assert len(routes) > 40
    for method, path in routes:
        send = getattr(other.client, method)
        body = {"text": "Hello"} if path.endswith("comments") else {}
        options = {"content_type": "application/json"} if path.startswith("/api/") else {}
        real, unreal = (send(p, body, **options) for p in (path, re.sub(r"\d{12}", "7", path)))
        assert real.status_code == unreal.status_code in (404, 405), (method, path)
        assert "Toy Lab" not in real.text
    assert "Toy Lab" not in other.client.get(paper.get_absolute_url()).text


def test_members_see_handles_but_no_address_note_or_invitation(ann, bob, group):
    ann.suggest(paper := make_paper())
    save_paper(ann.user, paper, note="Private thought")
    paths = [path for method, path in every_route(group, paper) if method == "get"]
    seen = "".join(bob.client.get(path).getvalue().decode() for path in paths)
    assert "Suggested by ann" in seen
    assert not re.search(f"ann.private|Private thought|{group.invite_code}", seen)


@pytest.mark.parametrize(
    ("page", "data"),
    [
        ("members", {"remove": "ann"}),
        ("members", {"hand_over": "bob"}),
        ("members", {"revoke": "on"}),
        ("settings", {"delete": "on"}),
        ("chat", {"remove": "on"}),
    ],
)
def test_only_the_owner_manages_the_group(bob, group, page, data):
    assert bob.post(page, **data).status_code == 403
    assert handles(group) == [("ann", True), ("bob", False)]


def test_an_owner_hands_over_before_leaving_and_takes_their_votes_along(ann, bob, group):
    ann.suggest(paper := make_paper())
    for page in ("vote", "present"):
        ann.post(page, paper=paper.arxiv_id)
    assert "Hand the group over" in text_of(ann.post("members", leave="on"))
    ann.post("members", hand_over="bob")
    assert "You have left" in text_of(ann.post("members", leave="on"))
    assert handles(group) == [("bob", True)]
    assert bob.agenda() == [(paper.arxiv_id, 0)]
    assert group.suggestions.get().presenter is None
    assert "Toy Lab is deleted" in text_of(bob.post("settings", delete="on"))
    assert not ReadingGroup.objects.exists()


def test_an_account_exports_its_own_words_and_its_deletion_takes_only_them(ann, bob, group):
    ann.suggest(paper := make_paper(), "Ann’s reason")
    for person in (ann, bob):
        person.post("comment", paper=paper.arxiv_id, text=f"From {person.user}")
    mine = ann.client.get("/api/v1/me/export").json()["reading_groups"]
    assert [comment["text"] for comment in mine["comments"]] == ["From ann"]
    assert mine["suggestions"][0]["reason"] == "Ann’s reason"
    assert group.invite_code not in json.dumps(mine)

    delete_account(ann.user)

    assert handles(group) == [("bob", True)]
    assert texts(bob.get(), ".reason") == ["Suggested by a former member"]
    assert Comment.objects.get().text == "From bob"
    delete_account(bob.user)
    assert not ReadingGroup.objects.exists()


def test_groups_and_members_have_limits(ann, group, reader, monkeypatch):
    monkeypatch.setattr(membership, "MAX_GROUPS", 1)
    assert "at most 1 groups" in text_of(ann.client.post("/groups/", {"name": "Second"}))
    other = membership.create_group(make_user(), "Other").group
    assert "at most 1 groups" in text_of(
        press(ann.client, ann.client.get(other.invite_url), "Join")
    )
    monkeypatch.setattr(membership, "MAX_MEMBERS", 1)
    assert "is full" in text_of(press(reader, reader.get(group.invite_url), "Join"))
    assert group.members.count() == other.members.count() == 1


def test_staff_can_delete_a_group_without_seeing_into_it(client, ann, group):
    ann.suggest(paper := make_paper(), "A private reason")
    ann.post("comment", paper=paper.arxiv_id, text="A private comment")
    client.force_login(make_user(is_staff=True, is_superuser=True))
    path = f"/admin/accounts/readinggroup/{group.pk}/"
    seen = client.get(f"{path}change/").text + client.get(f"{path}delete/").text
    assert "Toy Lab" in seen
    assert not re.search(f"A private|{group.invite_code}", seen)
    client.post(f"{path}delete/", {"post": "yes"})
    assert not ReadingGroup.objects.exists()


def test_a_member_is_asked_for_a_name_until_they_have_chosen_one(group):
    newcomer = Person(invent_handle()).join(group)
    assert links(newcomer.get(), "Choose a name") == ["/accounts/settings/"]
    newcomer.client.post("/accounts/settings/", {"handle": "reader-rita", "time_zone": "UTC"})
    assert links(newcomer.get(), "Choose a name") == []
