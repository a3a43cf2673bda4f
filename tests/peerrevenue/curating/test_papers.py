import pytest
from django.template import Context, Template

from papers.admin import large, papers
from papers.models import Paper
from papers.storing.ingest import store_papers
from tests.factories import make_paper, make_record
from tests.pages import one, papers_on, text_of
from tests.peerrevenue.curating.helpers import act, logged, told

PAPERS = "/admin/papers/paper/"


@pytest.fixture
def paper(db):
    return make_paper(arxiv_id="2603.77777", title="On Widgts")


def test_a_correction_is_typeset_shown_and_survives_a_new_version(curator, paper):
    assert "On Widgts" in text_of(curator.get("/papers/cs.DC/"))
    curator.post(f"{PAPERS}{paper.pk}/change/", {"corrected_title": r"On \emph{Widgets}"})
    assert (
        one(curator.get("/papers/cs.DC/"), ".paper-title a").decode_contents()
        == "On <em>Widgets</em>"
    )
    store_papers([make_record(arxiv_id=paper.arxiv_id, title="On Widgts!", version=2)])
    assert Paper.objects.values_list("version", "title_text").get() == (2, "On Widgets")
    assert logged() == [(paper.arxiv_id, "Changed Corrected title.")]


def test_saving_does_not_undo_a_fetch_that_came_meanwhile(curator, paper, monkeypatch):
    def fetch_meanwhile(form):
        store_papers([make_record(arxiv_id=paper.arxiv_id, title="Newer", version=2)])

    monkeypatch.setattr(papers.PaperForm, "clean", fetch_meanwhile)
    curator.post(f"{PAPERS}{paper.pk}/change/", {"featured": "on"})
    assert Paper.objects.values_list("title_text", "featured").get() == ("Newer", True)


def test_a_hidden_paper_leaves_the_site_but_not_the_admin(curator, paper):
    act(curator, "paper", "hide", paper)
    assert papers_on(curator.get("/papers/cs.DC/")) == []
    for query in ("mark=hidden", "q=arxiv.org/abs/2603.77777v1"):
        assert list(curator.get(f"{PAPERS}?{query}").context["cl"].result_list) == [paper]
    act(curator, "paper", "show", paper)
    assert len(papers_on(curator.get("/papers/cs.DC/"))) == 1
    assert [what for _, what in logged()] == ["Hidden.", "Shown again."]


def test_a_featured_paper_is_shown_in_its_own_categories(curator, paper):
    def featured(*codes):
        return Template("{% load featured %}{% featured_papers c %}").render(Context({"c": codes}))

    assert "Widgts" not in featured()
    act(curator, "paper", "feature", paper)
    assert "Widgts" in featured()
    assert "Widgts" in featured("cs.DC")
    assert "Widgts" not in featured("math.AG")


def test_search_finds_papers_by_their_words_and_authors_by_name(curator, paper):
    make_paper()
    assert list(curator.get(f"{PAPERS}?q=widgts").context["cl"].result_list) == [paper]
    for name in ("Lemma", "ann lemma"):
        found = curator.get("/admin/papers/author/", {"q": name}).context["cl"].result_list
        assert [author.name for author in found] == ["Ann Lemma"]


def test_counting_and_actions_stop_at_their_limits_and_say_so(curator, paper, monkeypatch):
    others = [make_paper(), make_paper()]
    monkeypatch.setattr(large, "MAX_COUNT", 2)
    monkeypatch.setattr(papers, "MAX_PAPERS", 2)
    assert "Counting stops at 2" in text_of(curator.get(PAPERS))
    assert "at most 2" in told(act(curator, "paper", "hide", paper, *others))
    assert Paper.objects.visible().count() == 3


def test_a_renamed_category_is_renamed_for_readers(curator, paper):
    curator.get("/papers/cs.DC/")
    curator.post("/admin/papers/category/cs.DC/change/", {"name": "Many Machines"})
    assert "Watch Many Machines" in text_of(curator.get("/papers/cs.DC/"))
