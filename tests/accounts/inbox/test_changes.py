"""New versions, withdrawals and publications of saved papers."""

import pytest

from accounts.library.saving import save_paper
from papers.storing.ingest import retypeset
from tests.accounts.inbox.helpers import press_done, store
from tests.factories import bearer, make_paper, make_user
from tests.pages import press, select, texts

ID = "2603.99999"
FIRST = {"arxiv_id": ID, "abstract": "We prove it, e.g. for knots. It takes 3 steps. Code follows."}


@pytest.fixture
def paper(user):
    save_paper(user, paper := make_paper(**FIRST))
    return paper


def change(**fields):
    make_paper(**FIRST | fields)


def updates(client, user):
    return client.get("/api/v1/updates", headers=bearer(user)).json()["items"]


def kinds(client, user):
    return [item["kind"] for item in updates(client, user)]


def test_a_new_version_says_what_changed_in_the_abstract(reader, user, paper):
    change(version=2, abstract="We prove it, e.g. for knots. It takes <2> steps. Code follows.")
    [item] = updates(reader, user)
    assert (item["paper"]["id"], item["kind"], item["version"]) == (ID, "version", 2)
    page = reader.get("/")
    assert texts(page, ".update del") == [item["removed"]] == ["It takes 3 steps."]
    assert texts(page, ".update ins") == [item["added"]] == ["It takes <2> steps."]


def test_each_change_is_told_once_and_the_newest_first(reader, user, paper):
    for _ in range(2):
        change(version=2, title="A Better Title")
    for _ in range(2):
        change(version=2, title="A Better Title", journal_ref="J. Toys 1 (2026)", doi="10.1/toy")
    for _ in range(2):
        change(version=3, withdrawn=True, comments="Lemma 2 is false")
    assert kinds(reader, user) == ["withdrawn", "published", "version"]
    assert texts(reader.get("/"), ".update b") == [
        "Withdrawn: Lemma 2 is false",
        "Published: J. Toys 1 (2026)",
        "Version 2, with the same abstract. Its title was “A Toy Result”",
    ]


def test_a_withdrawal_that_a_feed_showed_as_a_version_is_told_as_a_withdrawal(reader, user, paper):
    change(version=2, second_hand=True)
    change(version=2, withdrawn=True)
    assert kinds(reader, user) == ["withdrawn"]


def test_a_publication_is_told_once_though_a_stale_record_lacked_it_meanwhile(reader, user, paper):
    change(journal_ref="J. Toys", second_hand=True)
    change(journal_ref="")
    change(journal_ref="J. Toys")
    assert kinds(reader, user) == ["published"]


def test_today_puts_a_withdrawal_above_later_changes_and_done_clears_both(reader, user, paper):
    change(version=2, withdrawn=True)
    change(version=2, withdrawn=True, journal_ref="J. Toys")
    page = reader.get("/")
    assert texts(page, ".update b") == ["Withdrawn", "Published: J. Toys"]
    assert not select(press_done(reader, page, "changes"), ".update")


def test_other_edits_and_what_came_before_saving_are_no_news(reader, user, paper):
    change(comments="9 pages", categories=("cs.DC", "cs.OS"))
    retypeset([paper.pk])
    assert kinds(reader, user) == []
    change(version=2)
    save_paper(latecomer := make_user(), paper)
    assert (kinds(reader, user), kinds(reader, latecomer)) == (["version"], [])


@pytest.mark.parametrize("section", ["changes", "all"])
def test_done_clears_them_from_today_until_undone_but_not_from_the_api(
    reader, user, paper, section
):
    store(1)
    change(version=2)
    page = press_done(reader, reader.get("/"), section)
    assert not select(page, ".update")
    assert kinds(reader, user) == ["version"]
    assert select(press(reader, page, "Undo"), ".update")
