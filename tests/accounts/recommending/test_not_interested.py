from accounts.library.saving import save_paper
from accounts.profile.export import export_account
from accounts.recommending import dismissals
from tests.accounts.recommending.helpers import save, suggested
from tests.factories import bearer, make_user
from tests.pages import find_form, papers_on
from tests.papers.similarity.topics import ids, paper_on


def press(reader, headers=None, **button):
    return reader.post("/for-you/dismiss/", {"next": "/for-you/?days=1", **button}, headers=headers)


def test_it_removes_the_paper_and_lowers_its_like_until_undone(reader, user):
    save(user, "bees")
    wanted = paper_on("bees", "Pollen, nectar, clover, orchards and meadows in spring.")
    twin, unwanted = (paper_on("bees", "Varroa mites.") for _ in range(2))
    assert suggested(reader) == ids(unwanted, twin, wanted)

    assert press(reader, dismiss=unwanted.arxiv_id).url == "/for-you/?days=1"
    assert suggested(reader) == ids(wanted, twin)
    assert papers_on(reader.get("/for-you/not-interested/")) == ids(unwanted)
    assert [row["id"] for row in export_account(user)["not_interested"]] == ids(unwanted)

    press(reader, undo=unwanted.arxiv_id)
    assert suggested(reader) == ids(unwanted, twin, wanted)


def test_the_button_turns_into_undo_and_a_second_press_undoes_nothing(reader, user):
    paper = paper_on("bees")
    for _ in range(2):
        response = press(reader, {"HX-Request": "true"}, dismiss=paper.arxiv_id)
        assert find_form(response, "Undo")[1]["undo"] == paper.arxiv_id
    assert user.dismissals.count() == 1


def test_saving_a_dismissed_paper_overrules_the_dismissal(reader, user):
    paper, twin, knots = paper_on("bees"), paper_on("bees"), paper_on("knots", "Hives, braids.")
    save(user, "knots")
    press(reader, dismiss=paper.arxiv_id)
    save_paper(user, paper)
    assert suggested(reader) == ids(twin, knots)


def test_an_unknown_paper_and_one_too_many_are_refused(reader, user, monkeypatch):
    monkeypatch.setattr(dismissals, "MAX_DISMISSALS", 1)
    first, second = ids(paper_on("bees"), paper_on("knots"))
    statuses = [press(reader, dismiss=each).status_code for each in ("2603.77777", first, second)]
    assert statuses == [404, 302, 400]
    assert reader.put(f"/api/v1/not-interested/{second}", headers=bearer(user)).status_code == 422
    assert user.dismissals.count() == 1


def test_the_api_marks_lists_and_undoes_for_the_caller_alone(client, user):
    paper = paper_on("bees", arxiv_id="q-bio/0401001")
    url, mine, theirs = (
        f"/api/v1/not-interested/{paper.arxiv_id}",
        bearer(user),
        bearer(make_user()),
    )

    def listed(headers):
        return [
            i["id"] for i in client.get("/api/v1/not-interested", headers=headers).json()["items"]
        ]

    assert [client.put(url, headers=mine).status_code for _ in range(2)] == [201, 200]
    client.delete(url, headers=theirs)
    assert (listed(mine), listed(theirs)) == (ids(paper), [])
    assert client.delete(url, headers=mine).status_code == 204
    assert listed(mine) == []
