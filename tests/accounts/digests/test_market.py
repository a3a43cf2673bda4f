"""What a digest says of the reader's worth, rank and orders."""

import pytest

from accounts.digests.previews import preview_digest
from markets.lifecycle.curation import retire_word
from markets.lifecycle.settlement import settle_due
from markets.trading.traders import set_hidden
from papers.arxiv.calendar import DAY
from papers.storing.counting import count_listing
from tests.accounts.watching.helpers import watch
from tests.factories import MONDAY, make_paper, make_user
from tests.markets.helpers import open_agent, order, settle
from tests.pages import links, text_of


@pytest.fixture
def agent(user):
    """The user, who holds "agent", trails a short on Monday and overtakes it on Tuesday."""
    term = open_agent()
    watch(user, "category", "cs.DC")
    order(user, "buy", 20)
    order(make_user(), "short", 10)
    settle(agent=20)
    make_paper(news=True, listed_on=MONDAY + DAY, abstract="An agent helps.")
    make_paper(news=True, listed_on=MONDAY + DAY, title="An Agent & <Its> Tools")
    count_listing(MONDAY + DAY)
    settle_due()
    return term


def read(user):
    mail = preview_digest(user)
    return " ".join(mail.body.split()), mail.alternatives[0][0]


def test_it_says_what_the_listing_did_and_which_papers_did_it(user, agent):
    plain, html = read(user)
    result = user.trader.results.get().change
    worth = user.trader.snapshots.latest("day").worth
    for text in (plain, text_of(html)):
        assert f"changed your worth by +{result:,}, to {worth:,} credits." in text
        assert "Your rank for March is 1 of 2, up 1." in text
        cause = text.partition(f"2 of 2 papers used “agent”, which you held: +{result:,}")[2]
        expected, _, titles = cause.partition(" papers.")
        assert expected == ". Its price expected 0.1"
        assert titles.lstrip(" -").startswith("An Agent & <Its> Tools")
    assert any(link.endswith("/words/agent/?day=2026-03-03#papers") for link in links(html))


def test_a_hidden_trader_gets_no_rank(user, agent):
    set_hidden(user, True)
    plain, _ = read(user)
    assert "changed your worth" in plain
    assert "Your rank" not in plain


def test_it_passes_on_the_news_of_a_retirement(user, agent):
    retire_word(agent)
    plain, html = read(user)
    assert "A curator retired “agent”." in plain
    assert "A curator retired “agent”." in text_of(html)
