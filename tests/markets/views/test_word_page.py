from datetime import timedelta

import pytest

from markets.lifecycle.curation import retire_word
from markets.lifecycle.settlement import settle_due
from markets.reports import usage
from papers.models import Paper
from tests.factories import MONDAY, make_listing, make_paper
from tests.markets.helpers import FRIDAY_BEFORE, open_agent, order, settle, word
from tests.pages import select, text_of, texts

pytestmark = pytest.mark.django_db


def listed(response):
    return {paper.arxiv_id for paper in response.context["papers"]}


def test_the_chart_has_its_figures_behind_it(client, agent, user):
    settle(agent=80)
    order(user, "buy", 20)
    page = text_of(client.get("/words/agent/"))
    assert "Now 52.21 52.00" in page
    assert "Mon 2 Mar 2026 52.00 52.00 80.00 80 of 1,000 Fri 27 Feb 2026 50.00" in page


def test_a_range_leaves_out_older_listings(client, agent):
    settle(MONDAY + timedelta(weeks=6), agent=80)
    assert "27 Feb 2026" not in text_of(client.get("/words/agent/?range=1m"))
    assert "27 Feb 2026" in text_of(client.get("/words/agent/?range=all"))


def test_a_day_lists_the_papers_that_were_counted(client):
    make_listing(MONDAY, history=True, agent=3)
    settle_due()
    counted = set(
        Paper.objects.filter(abstract__contains="agent").values_list("arxiv_id", flat=True)
    )
    replaced = make_paper(arxiv_id=min(counted), version=2, abstract="Nothing of the kind.")
    late = make_paper(abstract="A late agent.")

    day = client.get("/words/agent/", {"day": MONDAY})
    assert "3 of 20 new papers used “agent”" in text_of(day)
    assert listed(day) == counted
    assert listed(client.get("/words/agent/")) == counted - {replaced.arxiv_id} | {late.arxiv_id}

    Paper.objects.filter(pk=replaced.pk).update(hidden=True)
    assert "We can show 2 of them" in text_of(client.get("/words/agent/", {"day": MONDAY}))


def test_a_long_day_is_paged(client):
    make_listing(MONDAY, papers=45, history=True, agent=45)
    pages = [listed(client.get("/words/agent/", {"day": MONDAY, "page": n})) for n in (1, 2)]
    assert [len(page) for page in pages] == [40, 5]
    assert not pages[0] & pages[1]


def test_companions_are_the_words_used_more_than_usual(client):
    make_listing(MONDAY, history=True, agent=4, torus=3, algorithm=20)
    make_paper(abstract="An agent.", categories=("math.AG",))
    page = client.get("/words/agent/")
    assert "Distributed Computing 80% Algebraic Geometry 20%" in text_of(page)
    assert [(c.term.slug, c.percent) for c in page.context["usage"].companions] == [("torus", 60)]


def test_only_the_latest_papers_are_surveyed(client, monkeypatch):
    monkeypatch.setattr(usage, "SURVEYED_PAPERS", 2)
    make_paper(abstract="An agent.", categories=("math.AG",), listed_on=FRIDAY_BEFORE)
    make_listing(MONDAY, history=True, agent=2)
    assert "Distributed Computing 100% Of its latest 2 papers" in text_of(
        client.get("/words/agent/")
    )


def test_a_word_that_never_opened_has_its_rate_charted(client):
    word("quux", opens_itself=False)
    open_agent(quux=7)
    assert "Fri 27 Feb 2026 – 7.00 7.00 7 of 1,000" in text_of(client.get("/words/quux/"))


def test_a_retired_word_keeps_its_past_prices_and_is_still_counted(client, agent):
    retire_word(agent)
    settle(agent=80)
    page = text_of(client.get("/words/agent/"))
    assert "retired this word" in page
    assert "80.00 80 of 1,000 Fri 27 Feb 2026 50.00" in page


def test_a_word_with_no_past_says_what_comes_next(client):
    term = word("čech", name="<b>Čech</b>")
    response = client.get(term.get_absolute_url())
    assert "No chart yet" in text_of(response)
    assert "Čech" not in texts(response, "b")


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/words/nothing/", 404),
        ("/words/a%00/", 404),
        ("/words/agent/?range=2w", 400),
        ("/words/agent/?day=soon", 400),
        ("/words/agent/?day=0001-01-01&page=x", 200),
    ],
)
def test_an_odd_address_is_answered(client, agent, path, status):
    assert client.get(path).status_code == status


def test_a_reader_of_just_the_papers_sees_a_page_that_they_ask_for(reader, user, agent):
    user.just_the_papers = True
    user.save()
    page = reader.get("/words/agent/")
    assert "Buy for 100.00" in text_of(page)
    assert len(select(page, 'link[href$="prices.css"]')) == 1


def test_a_paper_shows_the_prices_of_its_words(client, agent):
    paper = make_paper(abstract="An agent on a torus.")
    assert "agent 50.00 0.0% torus not trading" in text_of(client.get(paper.get_absolute_url()))


def test_the_ticker_shows_an_opening_and_a_settlement_at_once(client):
    assert "agent" not in text_of(client.get("/papers/"))
    open_agent()
    assert "agent 50.00 Papers" in text_of(client.get("/papers/"))
    settle(agent=80)
    assert "agent 52.00 +4.0%" in text_of(client.get("/papers/"))
