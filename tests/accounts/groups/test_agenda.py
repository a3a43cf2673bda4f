from datetime import UTC, date, datetime

import pytest
from django.test import Client
from django.utils import timezone

from accounts.groups import agenda, watches
from accounts.groups.membership import create_group
from accounts.models import Comment
from markets.trading.traders import set_hidden
from papers.models import Paper
from papers.storing.counting import count_listing
from tests.accounts.entrance import sign_in
from tests.accounts.groups.helpers import Person
from tests.accounts.inbox.helpers import press_done
from tests.accounts.watching.helpers import watch
from tests.factories import MONDAY, make_paper, make_user
from tests.markets.helpers import open_agent, order, settle
from tests.pages import attributes, link, one, papers_on, press, select, text_of, texts


def test_a_paper_is_suggested_from_its_page_and_then_says_where_it_is(ann, bob):
    url = make_paper(title="Zebras").get_absolute_url()
    assert texts(ann.client.get("/papers/"), ".in-group") == ["Suggest"]
    page = ann.client.get(url)
    for _ in range(2):
        press(ann.client, page, "Suggest to Toy Lab")
    assert texts(bob.client.get(url), "#groups") == ["On the agenda of Toy Lab, with 0 votes."]
    assert texts(bob.client.get("/papers/"), ".in-group") == ["In Toy Lab"]
    assert texts(bob.client.get("/"), "#suggested h3") == ["Zebras"]
    assert "Toy Lab" not in Client().get("/papers/").text


@pytest.mark.parametrize("section", ["suggestions", "all"])
def test_done_clears_suggestions_from_ones_own_today_but_not_a_later_one(ann, bob, section):
    watch(bob.user, "category", "cs.DC")
    ann.suggest(make_paper(title="Zebras"))
    page = bob.client.get("/")
    ann.suggest(make_paper(title="Yaks"))
    for _ in range(2):  # The second press must not use up Undo.
        after = press_done(bob.client, page, section)
    assert texts(after, "#suggested h3") == ["Yaks"]
    assert texts(ann.client.get("/"), "#suggested h3") == ["Yaks", "Zebras"]
    assert texts(press(bob.client, after, "Undo"), "#suggested h3") == ["Yaks", "Zebras"]


def test_the_agenda_of_a_group_joined_after_done_is_new(ann, bob):
    cy = Person("cy")
    cy.group = create_group(cy.user, "Other Lab").group
    cy.suggest(make_paper(title="Yaks"))
    ann.suggest(make_paper(title="Zebras"))
    assert not texts(press_done(bob.client, bob.client.get("/"), "suggestions"), "#suggested h3")
    assert "Yaks" in texts(bob.join(cy.group).client.get("/"), "#suggested h3")


def test_a_second_suggesters_reason_becomes_a_comment(ann, bob, group):
    ann.suggest(paper := make_paper(), "First")
    bob.suggest(paper, "Second")
    assert (group.suggestions.get().reason, Comment.objects.get().text) == ("First", "Second")


@pytest.mark.parametrize(
    "typed", ["https://arxiv.org/pdf/hep-th/9901001v2", " arXiv:hep-th/9901001"]
)
def test_the_agenda_takes_a_pasted_link(ann, group, typed):
    make_paper(arxiv_id="hep-th/9901001")
    ann.client.post("/groups/suggest/", {"group_id": group.pk, "paper": typed})
    assert ann.get("papers/hep-th/9901001/").status_code == 200


def test_the_agenda_goes_by_votes_and_a_repeated_vote_counts_once(ann, bob):
    first, second, third = ids = [make_paper().arxiv_id for _ in range(3)]
    for paper in Paper.objects.filter(arxiv_id__in=ids).order_by("pk"):
        ann.suggest(paper)
    for person, paper in [(ann, third), (ann, third), (bob, third), (bob, second), (bob, first)]:
        person.post("vote", paper=paper)
    bob.post("vote", paper=first, undo="on")
    assert ann.agenda() == [(third, 2), (second, 1), (first, 0)]
    assert texts(ann.get(), ".vote button") == ["Voted 2", "Vote 1", "Vote 0"]
    Paper.objects.filter(arxiv_id=third).update(hidden=True)
    assert attributes(ann.get(), ".suggestion", "id") == [second, first]


def test_the_first_volunteer_presents_until_they_step_down(ann, bob):
    ann.suggest(paper := make_paper())
    stale = ann.get()
    press(bob.client, bob.get(), "I’ll present")
    assert "bob has already offered" in text_of(press(ann.client, stale, "I’ll present"))
    press(bob.client, bob.get(), "Step down")
    assert "You present" in text_of(press(ann.client, stale, "I’ll present"))
    assert "ann presents" in text_of(bob.get(f"papers/{paper.arxiv_id}/"))


def test_only_the_owner_clears_another_presenter(ann, bob, group):
    ann.suggest(hers := make_paper())
    bob.suggest(his := make_paper())
    ann.post("present", paper=hers.arxiv_id)
    bob.post("present", paper=his.arxiv_id)
    bob.post("present", paper=hers.arxiv_id, undo="on")
    press(ann.client, ann.get(f"papers/{his.arxiv_id}/"), "Clear the presenter")
    assert [each.presenter for each in group.suggestions.agenda()] == [ann.user, None]


def test_a_mistyped_id_keeps_its_reason(ann, group):
    typed = {"group_id": group.pk, "paper": "2603.1", "reason": "Kept"}
    page = ann.client.post("/groups/suggest/", typed, follow=True)
    assert "Give one paper’s arXiv id" in text_of(page)
    assert attributes(page, ".suggest .one-line input", "value") == ["2603.1", "Kept"]


def test_a_comment_is_typeset_stays_text_and_is_added_once(ann, bob):
    ann.suggest(paper := make_paper(), "<i>$x^2$</i>")
    for _ in range(2):
        page = bob.post("comment", paper=paper.arxiv_id, text="Is $n^2$ <script>tight</script>?")
    assert select(page, ".comment math")
    assert select(page, ".reason math")
    assert "<script>tight</script>?" in text_of(one(page, ".comment-text"))
    assert not select(page, "main script, .reason i")


def test_a_refused_comment_stays_in_its_box(ann, group):
    ann.suggest(paper := make_paper())
    page = ann.post("comment", paper=paper.arxiv_id, text="x" * 2001)
    assert "at most 2,000 characters" in text_of(page)
    assert one(page, "textarea").text == "x" * 2001


def test_a_comment_survives_the_end_of_a_session(ann, group, client):
    ann.suggest(paper := make_paper())
    client.post(f"/groups/{group.pk}/comment/", {"paper": paper.arxiv_id, "text": "Kept"})
    client.get(sign_in(client, ann.user.email, next="/accounts/resume/")["Location"])
    assert Comment.objects.get().text == "Kept"


def test_a_member_removes_only_their_own_and_the_owner_anything(ann, bob):
    ann.suggest(hers := make_paper())
    bob.suggest(his := make_paper())
    ann.post("comment", paper=his.arxiv_id, text="Hers")
    comment = {"paper": his.arxiv_id, "comment": Comment.objects.get().pk}
    assert bob.post("comment/delete", **comment).status_code == 403
    assert bob.post("remove", paper=hers.arxiv_id).status_code == 403
    ann.post("comment/delete", **comment)
    assert not Comment.objects.exists()
    ann.post("remove", paper=his.arxiv_id)
    assert ann.agenda() == [(hers.arxiv_id, 0)]


@pytest.mark.slow
def test_a_meeting_files_each_paper_under_the_groups_own_date(ann, bob, group, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, 2, 23, tzinfo=UTC))
    ann.post("settings", name="Toy Lab", time_zone="Asia/Tokyo")
    for title in ("One", "Two", "Three"):
        ann.suggest(last := make_paper(title=title))
    page = ann.get("meeting/")
    assert texts(ann.client.get(f"/groups/{group.pk}/meeting/{link(page, 'next')}"), "h1") == [
        "Two"
    ]
    bob.post("vote", paper=last.arxiv_id)
    for _ in range(2):
        after = press(ann.client, page, "Discussed")
    assert texts(after, "h1") == ["Two"]
    assert [each.discussed_on for each in group.suggestions.archive()] == [date(2026, 3, 3)]
    assert texts(bob.get("archive/"), ".meeting-day, .paper-title") == ["Tuesday 3 March", "One"]
    assert texts(press(ann.client, after, "Put back"), "h1") == ["One"]
    assert len(ann.agenda()) == 3


def test_the_archive_is_searched_and_exported_with_its_comments(ann, group):
    zebra, other, waiting = (make_paper(title=t) for t in ("Zebras", "Okapis", "More Zebras"))
    for paper in (zebra, other, waiting):
        ann.suggest(paper, "=Stripes")
    for paper in (zebra, other):
        ann.post("discuss", paper=paper.arxiv_id)
    ann.post("comment", paper=other.arxiv_id, text="See the Schrödinger lemma")
    assert texts(ann.get("archive/", q="zebra"), ".paper-title") == ["Zebras"]
    assert texts(ann.get("archive/", q="schrodinger"), ".paper-title") == ["Okapis"]
    assert ann.get("archive.bib").getvalue().count(b"@") == 2
    ris = ann.get("archive.ris", q="zebra").getvalue().decode()
    assert (ris.count("TY  -"), f"Discussed on {group.today}. =Stripes" in ris) == (1, True)


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_AGENDA", "An agenda holds 1"), ("MAX_PAPERS", "A group holds 1")]
)
def test_papers_have_limits(ann, group, monkeypatch, limit, cause):
    monkeypatch.setattr(agenda, limit, 1)
    ann.suggest(make_paper())
    assert cause in text_of(ann.suggest(make_paper()))
    assert group.suggestions.count() == 1


@pytest.mark.parametrize("limit", ["MAX_COMMENTS", "MAX_GROUP_COMMENTS"])
def test_comments_have_limits(ann, group, monkeypatch, limit):
    monkeypatch.setattr(agenda, limit, 1)
    ann.suggest(paper := make_paper())
    ann.post("comment", paper=paper.arxiv_id, text="One")
    assert "1 comments" in text_of(ann.post("comment", paper=paper.arxiv_id, text="Two"))
    assert Comment.objects.count() == 1


def test_a_meeting_keeps_its_hour_when_the_clocks_change(ann, group, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, 24, 15, tzinfo=UTC))
    form = {"name": "Toy Lab", "time_zone": "Europe/Oslo", "meeting_weekday": 1}
    assert "Say at what time" in text_of(ann.post("settings", **form))
    page = ann.post("settings", **form, meeting_time="15:30")
    assert "Meets Tue 31 Mar, 15:30 CEST." in text_of(page)


def test_the_groups_watches_bring_papers_ranked_by_what_it_has_suggested(ann, bob, monkeypatch):
    stripes = "Zebra stripes confuse biting horseflies in savannah herds."
    ann.suggest(make_paper(abstract=stripes, categories=("q-bio.PE",)))
    plain, alike = make_paper(), make_paper(abstract=stripes)
    count_listing(MONDAY)
    assert "no archive or category" in text_of(bob.post("watches", kind="category", value="xx"))
    page = bob.post("watches", kind="category", value="cs.DC")
    assert papers_on(page) == [alike.arxiv_id, plain.arxiv_id]
    monkeypatch.setattr(watches, "MAX_WATCHES", 1)
    assert "at most 1 watches" in text_of(bob.post("watches", kind="search", value="zebra"))
    assert papers_on(press(bob.client, page, "Remove")) == []
    assert not bob.user.watches.exists()


def test_the_leaderboard_ranks_only_members_who_do_not_hide(ann, bob):
    open_agent()
    for user, shares in [(ann.user, 5), (bob.user, 10), (make_user(handle="outsider"), 20)]:
        order(user, "buy", shares)
    settle(agent=110)
    names = "tbody tr:not(.is-benchmark) th"
    assert texts(ann.get("leaderboard/"), names) == ["bob", "ann (you)"] * 2
    set_hidden(bob.user, True)
    assert texts(ann.get("leaderboard/"), names) == ["ann (you)"] * 2
