from decimal import Decimal

import pytest

from tests.factories import MONDAY, make_paper, make_user
from tests.markets.helpers import open_agent, order, settle


@pytest.fixture(autouse=True)
def _agent(db):
    open_agent(torus=10)


@pytest.mark.parametrize(
    ("side", "limit", "rounded"),
    [
        ("buy", "51.1234569999999999999999999", "51.123456"),
        ("short", "49.1234560000000000000000001", "49.123457"),
        ("buy", 50.1 * 1.01, "50.601000"),
        ("buy", 51 + 1 / 3, "51.333333"),
    ],
)
def test_a_limit_worked_out_from_a_price_is_rounded_to_the_cautious_side(api, side, limit, rounded):
    body = {"word": "agent", "side": side, "shares": 1, "limit": limit}
    placed = api.call("POST", "orders", body, Idempotency_Key="a").json()
    assert (placed["status"], placed["limit"]) == ("filled", rounded)
    assert api.call("POST", "orders", body, Idempotency_Key="a").json() == placed


def test_history_can_start_at_a_day(visitor):
    settle(agent=80)
    history = visitor.read_all(f"words/agent/history?since={MONDAY}")
    assert [row["day"] for row in history] == [str(MONDAY)]


@pytest.mark.slow
def test_the_portfolios_past_can_be_read_a_row_at_a_time(api, user):
    order(user, "buy", 20), order(user, "short", 5, "torus")
    settle(agent=50, torus=10), settle(agent=80, torus=10)
    history = api.read_all("portfolio/history?limit=1")
    assert [row["day"] for row in history] == ["2026-03-02", "2026-03-03"]
    assert history[-1]["worth"] == api.read("portfolio")["worth"]
    results = api.read_all("portfolio/results?limit=1")
    assert [(r["day"], r["word"], r["mentions"], r["shares"]) for r in results] == [
        ("2026-03-03", "agent", 80, "20.0000"),
        ("2026-03-03", "torus", 10, "-5.0000"),
    ]
    gained = Decimal(history[1]["worth"]) - Decimal(history[0]["worth"])
    assert sum(Decimal(result["change"]) for result in results) == gained
    transfers = api.read_all("portfolio/transfers?limit=2")
    assert [(t["kind"], t["word"]) for t in transfers] == [
        ("short", "torus"),
        ("buy", "agent"),
        ("grant", None),
    ]
    assert (transfers[1]["credits"], transfers[1]["cash_after"]) == ("1002.01", "8997.99")


def test_a_trader_sees_their_rank_and_can_hide(api, user):
    assert api.read("leaderboard/me") == {"hidden": False, "season": None, "all_time": None}
    order(user, "buy", 1), order(make_user(), "buy", 2)
    settle(agent=80)
    assert api.read_all("seasons") == [{"season": "2026-03"}]
    assert api.read("leaderboard/me")["season"] == api.read_all("leaderboard")[1]
    hidden = api.call("PATCH", "leaderboard/me", {"hidden": True}).json()
    assert hidden == {"hidden": True, "season": None, "all_time": None}
    assert len(api.read_all("leaderboard")) == 1
    assert api.call("PATCH", "leaderboard/me", {"hidden": False}).json()["all_time"]["rank"] == 2


def test_movers_are_those_of_the_market_page(visitor, user):
    settle(agent=80, torus=2)
    order(user, "buy", 1, "torus")
    assert visitor.read("market/movers") == {
        "up": ["agent"],
        "down": ["torus"],
        "traded": ["torus"],
    }


def test_usage_says_which_categories_use_a_word(visitor):
    for category in ("cs.DC", "cs.DC", "cs.DC", "cs.OS"):
        make_paper(abstract="An agent.", categories=(category,))
    usage = visitor.read("words/agent/usage")
    assert usage["papers"] == 4
    shares = [(share["slug"], share["percent"]) for share in usage["categories"]]
    assert shares == [("cs.DC", "75.000000"), ("cs.OS", "25.000000")]
