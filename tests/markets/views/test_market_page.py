from datetime import UTC, datetime

import pytest

from accounts.watching.changes import add_watch
from accounts.watching.targets import find_target
from markets.lifecycle.curation import halt_word
from markets.reports.movers import MIN_USES, top_movers
from tests.factories import make_paper
from tests.markets.helpers import FRIDAY_BEFORE, count, open_agent, order, settle, word
from tests.pages import attributes, links, one, text_of, texts

pytestmark = pytest.mark.django_db


@pytest.fixture
def _three_words(user):
    word("kahler", name="Kähler", field="math")
    word("torus", forms=["tori"], field="math")
    open_agent(torus=9, kahler=100)
    settle(agent=80, torus=0, kahler=100)
    order(user, "buy", credits=1200, slug="kahler")


def rows(client, query=""):
    paths = attributes(client.get(f"/market/?{query}"), ".board tbody th a", "href")
    return [path.split("/")[2] for path in paths]


@pytest.mark.usefixtures("_three_words")
def test_each_word_has_its_price_changes_and_volume(client):
    page = text_of(client.get("/market/"))
    assert "Kähler Mathematics 100.48 +0.5% +0.5% +0.5% 1,200" in page
    assert "Risers Monday 2 March Word Price Change agent 52.00 +4.0% Kähler" in page
    assert "Fallers Monday 2 March Word Price Change torus 8.46 −6.0% Most traded" in page


@pytest.mark.usefixtures("_three_words")
def test_words_are_sorted_searched_and_filtered(client):
    assert rows(client) == ["kahler", "agent", "torus"]
    assert rows(client, "sort=word") == ["agent", "kahler", "torus"]
    for column in ("listing", "week", "month"):
        assert rows(client, f"sort={column}") == ["torus", "kahler", "agent"]
    assert rows(client, "sort=-volume") == ["kahler", "agent", "torus"]
    assert rows(client, "q=KAHL") == ["kahler"]
    assert rows(client, "q=tori") == ["torus"]
    assert rows(client, "field=math&sort=price") == ["torus", "kahler"]
    page = client.get("/market/?q=zzz")
    assert "No trading word matches" in text_of(page)
    assert links(page, "chart “zzz”") == ["/trends/?q=zzz"]


@pytest.mark.usefixtures("_three_words")
def test_the_page_leads_with_the_reader_s_field_but_searches_them_all(reader, user):
    add_watch(user, find_target("category", "math.AG"))
    assert rows(reader) == ["kahler", "torus"]
    assert "agent" not in text_of(one(reader.get("/market/"), ".movers"))
    assert rows(reader, "q=agent") == rows(reader, "field=cs") == ["agent"]
    assert rows(reader, "field=all") == ["kahler", "agent", "torus"]


@pytest.mark.slow
@pytest.mark.usefixtures("_three_words")
def test_the_ticker_leads_with_the_field_being_read_or_else_the_reader_s(reader, user):
    def ticker(path):
        return texts(reader.get(path), ".ticker b")

    assert ticker("/leaderboard/") == ["torus", "agent", "Kähler"]
    add_watch(user, find_target("category", "cs.DC"))
    assert ticker("/leaderboard/") == ["agent", "torus", "Kähler"]
    paper = make_paper(categories=("math.CO",))
    for path in (
        "/papers/math.AG/",
        "/words/torus/",
        "/market/?field=math",
        paper.get_absolute_url(),
    ):
        assert ticker(path) == ["torus", "Kähler", "agent"], path


def test_within_a_field_the_ticker_leads_with_the_words_that_the_category_uses(client):
    open_agent(gpu=10)
    settle(agent=200, gpu=11)
    for _ in range(MIN_USES):
        make_paper(abstract="On a GPU.")
    assert texts(client.get("/papers/cs.DC/"), ".ticker b") == ["GPU", "agent"]
    assert texts(client.get("/papers/cs.CV/"), ".ticker b") == ["agent", "GPU"]


@pytest.mark.usefixtures("_three_words")
def test_queries_do_not_grow_with_words(client, django_assert_max_num_queries):
    client.get("/market/")
    with django_assert_max_num_queries(50) as one:
        client.get("/market/?q=agent")
    with django_assert_max_num_queries(len(one)):
        client.get("/market/?sort=word")


def test_a_very_rare_word_makes_no_headline(client):
    count(FRIDAY_BEFORE, papers=10_000, history=True, agent=500, quux=1)
    settle(agent=80, quux=3)
    headlines, _, table = text_of(client.get("/market/")).partition("Every word")
    assert "agent 52.00 +4.0%" in headlines
    assert "quux" not in headlines
    assert "quux 0.172 +72.5%" in table


def test_a_trade_and_a_halt_show_at_once(client, user, agent):
    client.get("/market/")
    order(user, "buy", 20)
    assert "50.20 +0.4% +0.4% +0.4% 1,002" in text_of(client.get("/market/"))
    halt_word(agent)
    assert "agent halted Computer Science 50.20" in text_of(client.get("/market/"))


def test_before_the_opening_the_words_are_still_listed(client):
    word("quux")
    page = text_of(client.get("/market/?q=quux"))
    assert "No word is trading yet" in page
    assert "Counted, but not trading quux." in page


def test_the_closing_time_is_given_for_the_browser_to_localise(client, settings, time_machine):
    time_machine.move_to(datetime(2026, 3, 2, 15, tzinfo=UTC))
    open_agent()
    settle(agent=50)
    settings.ARXIV_FETCH = True
    page = client.get("/market/")
    assert "The market is open until" in text_of(page)
    assert "2026-03-03T01:00:00+00:00" in attributes(page, "time[data-local]", "datetime")


@pytest.mark.parametrize("query", ["sort=luck", "field=art", "q=%00", f"q={'x' * 201}"])
def test_a_bad_option_is_named(client, query):
    response = client.get(f"/market/?{query}")
    assert response.status_code == 400
    assert f"“{query.partition('=')[0]}” in the address is wrong" in text_of(response)


def test_the_example_in_how_it_works_is_what_really_happens(client, user, agent):
    cost = order(user, "buy", 20).credits
    settle(agent=80)
    proceeds = order(user, "sell", 20).credits
    page = text_of(client.get("/market/how-it-works/"))
    assert f"20 shares cost you {cost:,.0f}." in page
    assert f"now sell for {proceeds:,.0f}," in page


@pytest.mark.slow
def test_rare_words_do_not_crowd_the_movers_out_of_the_ticker():
    rare = {f"rare{number}": 1 for number in range(70)}
    count(FRIDAY_BEFORE, 2000, history=True, agent=100, **rare)
    settle(papers=2000, agent=101, **dict.fromkeys(rare, 5))
    assert [stock.term.slug for stock in top_movers(8)] == ["agent"]


def test_until_a_word_moves_the_ticker_gives_just_prices_with_the_commonest_first(client):
    open_agent(torus=80)
    assert "torus 80.00 agent 50.00 The word market" in text_of(client.get("/market/"))
    settle(agent=60, torus=80)
    assert "agent 50.67 +1.3% torus 80.00 The word market" in text_of(client.get("/market/"))


@pytest.mark.usefixtures("_three_words")
def test_a_cached_row_follows_trades_and_listings(client, user):
    def board():
        return text_of(client.get("/market/?q=agent")).partition("Every word")[2]

    assert "52.00 +4.0%" in board()
    order(user, "buy", 20)
    assert "52.21 +4.4%" in board()
    settle(papers=0)
    assert "52.21 0.0%" in board()
