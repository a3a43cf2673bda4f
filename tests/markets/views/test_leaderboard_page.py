from datetime import date

import pytest

from markets.reports.seasons import standing_of, standings
from markets.views import leaderboard
from tests.factories import make_user
from tests.markets.helpers import order, settle
from tests.pages import links, press, select, text_of, texts

pytestmark = pytest.mark.usefixtures("agent")


@pytest.fixture
def _two_seasons(agent, user):
    """The bull wins March, and the user, who is short, wins April."""
    order(make_user(handle="bull"), "buy", 20)
    order(user, "short", 10)
    settle(agent=110)
    settle(date(2026, 4, 1), agent=40)


def tables(response):
    traders = "tbody tr:not(.is-benchmark) th"
    return [
        [name.removesuffix(" (you)") for name in texts(table, traders)]
        for table in select(response, ".standings")
    ]


@pytest.mark.usefixtures("_two_seasons")
def test_each_season_stands_beside_all_time(client, user):
    assert tables(client.get("/leaderboard/")) == [[user.handle, "bull"], ["bull", user.handle]]
    march = client.get("/leaderboard/?season=2026-03")
    assert tables(march)[0] == ["bull", user.handle]
    assert "March 2026 2 traders" in text_of(march)
    assert "1 bull +" in text_of(march)
    assert user.email not in march.text


@pytest.mark.usefixtures("_two_seasons")
def test_a_trader_below_the_page_still_sees_their_rank(reader, user, monkeypatch):
    monkeypatch.setattr(leaderboard, "ROWS_PER_PAGE", 1)
    page = reader.get("/leaderboard/")
    assert f"2 {user.handle} (you)" in text_of(page)
    assert "?all=2" in links(page)


@pytest.mark.slow
@pytest.mark.usefixtures("_two_seasons")
def test_a_trader_can_hide_and_come_back(reader, user):
    hidden = press(reader, reader.get("/leaderboard/"), "Hide me")
    assert tables(hidden) == [["bull"], ["bull"]]
    assert user.handle in tables(press(reader, hidden, "Show me"))[0]


@pytest.mark.usefixtures("_two_seasons")
def test_a_table_can_rank_a_set_of_users_alone(user):
    assert standing_of(user).rank == 2
    assert [(row.trader.user, row.rank) for row in standings(among=[user])] == [(user, 1)]
    assert standing_of(user, among=[user.pk]).rank == 1
    assert not standings(among=[])


def test_before_any_settlement_it_says_how_to_get_on_it(client):
    assert "is ranked after the next listing" in text_of(client.get("/leaderboard/"))


@pytest.mark.parametrize(("season", "status"), [("1999-01", 404), ("spring", 400)])
def test_a_season_that_never_was_is_refused(client, season, status):
    assert client.get("/leaderboard/", {"season": season}).status_code == status
