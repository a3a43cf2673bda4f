from uuid import uuid4

import pytest

from markets.lifecycle.curation import retire_word
from markets.models import Order
from tests.factories import bearer, make_user
from tests.markets.helpers import count, open_agent, order, settle, word

API = "/api/v1/"


@pytest.fixture
def token(agent, user):
    return bearer(user)


@pytest.fixture
def post(client, token):
    def post(key=None, **fields):
        headers = token | {"Idempotency-Key": key or uuid4().hex}
        body = {"word": "agent", "side": "buy"} | fields
        return client.post(f"{API}orders", body, "application/json", headers=headers)

    return post


def read_all(client, route):
    url, items = API + route, []
    while url:
        page = client.get(url).json()
        url, items = page["next"], items + page["items"]
    return items


def test_anyone_can_read_words_and_their_history(client, agent):
    word("quux")
    settle(agent=80)
    detail = client.get(f"{API}words/agent").json()
    assert (float(detail["price"]), detail["change_listing"]) == (52, "4.000000")
    assert [w["slug"] for w in read_all(client, "words?trading=true")] == ["agent"]
    words = {w["slug"]: w for w in read_all(client, "words?limit=200")}
    assert words["agent"]["index"] == detail["index"]
    assert (words["quux"]["status"], words["quux"]["price"]) == ("unopened", None)
    history = read_all(client, "words/agent/history?limit=1")
    assert [(h["day"], h["papers"], h["mentions"], float(h["index"])) for h in history] == [
        ("2026-02-27", 1000, 50, 50),
        ("2026-03-02", 1000, 80, 52),
    ]
    assert [(h["mentions"], h["price"]) for h in read_all(client, "words/quux/history")] == [
        (0, None)
    ]


def test_a_word_that_is_not_trading_says_why(client, agent):
    retire_word(agent)
    detail = client.get(f"{API}words/agent").json()
    assert (detail["status"], detail["price"]) == ("retired", None)
    assert "retired" in detail["reason"]


@pytest.mark.parametrize("route", ["words/nothing", "words/a%00b", "words/nothing/history"])
def test_an_unknown_word_is_not_found(client, db, route):
    assert client.get(API + route).status_code == 404


@pytest.mark.parametrize("route", ["orders", "portfolio", "quote?word=agent&side=buy&shares=1"])
def test_trading_needs_a_token(client, db, route):
    assert client.get(API + route).status_code == 401


def test_quoting_buying_and_the_portfolio(client, token, post):
    quote = client.get(f"{API}quote?word=agent&side=buy&shares=20", headers=token).json()
    assert (quote["ok"], quote["credits"], quote["impact"]) == (True, "1002.01", "0.400801")
    response = post("once", shares="20", limit=quote["average_price"])
    assert response.status_code == 201
    filled = response.json()
    assert (filled["status"], filled["shares"], filled["credits"]) == (
        "filled",
        "20.0000",
        "1002.01",
    )
    assert post("once", shares=20.0, limit=quote["average_price"]).json() == filled
    assert client.get(f"{API}orders", headers=token).json() == {"items": [filled], "next": None}
    assert client.get(f"{API}portfolio", headers=token).json() == {
        "cash": "8997.99",
        "locked": "0.00",
        "worth": "9999.99",
        "gain": "-0.01",
        "positions": [
            {
                "word": "agent",
                "shares": "20.0000",
                "cost": "1002.01",
                "lock": "0.00",
                "worth": "1002.00",
                "profit": "-0.01",
            }
        ],
    }


def test_the_same_key_with_a_different_order_is_a_conflict(post):
    post("once", shares=1)
    response = post("once", shares=2)
    assert (response.status_code, response.json()["code"]) == (409, "key_reused")


def test_an_order_needs_a_key(client, token):
    body = {"word": "agent", "side": "buy", "shares": 1}
    response = client.post(f"{API}orders", body, "application/json", headers=token)
    assert response.status_code == 422
    assert "Idempotency-Key" in response.json()["detail"]


def test_a_refusal_is_an_error_that_carries_the_order(post):
    response = post(credits="20,000")
    body = response.json()
    assert (response.status_code, body["status"], body["code"]) == (422, "refused", "cash")
    assert body["id"] == Order.objects.get().pk
    assert body["detail"] == body["reason"] != ""


@pytest.mark.parametrize(
    "shares",
    [0, -1, "NaN", float("nan"), float("inf"), 1e308, 1e-9, 10**50, "1,5", True, [1], None],
)
def test_a_bad_amount_is_refused_by_name(post, shares):
    response = post(shares=shares)
    assert (response.status_code, response.json()["code"]) == (422, "invalid")
    assert response.json()["detail"].startswith("shares: ")


def test_a_misspelt_limit_is_not_ignored(post):
    assert "limt" in post(shares=1, limt=1).json()["detail"]


def test_an_order_is_queued_while_the_market_is_closed_and_can_be_cancelled(client, token, post):
    filled = post(shares=1).json()
    assert client.get(f"{API}market").json()["open"] is True
    count(agent=80)
    market, queued = client.get(f"{API}market").json(), post(credits=100).json()
    assert (market["open"], queued["status"], queued["reason"]) == (
        False,
        "queued",
        market["reason"],
    )
    assert len(client.get(f"{API}orders?status=queued", headers=token).json()["items"]) == 1
    url = f"{API}orders/{queued['id']}"
    assert client.delete(url, headers=bearer(make_user())).status_code == 404
    assert client.delete(url, headers=token).json()["status"] == "cancelled"
    assert client.get(url, headers=token).json()["status"] == "cancelled"
    assert client.delete(f"{API}orders/{filled['id']}", headers=token).status_code == 409
    assert client.delete(f"{API}orders/{10**30}", headers=token).status_code == 404


def test_the_leaderboard_shows_handles_and_keeps_its_ranks_across_pages(client, db):
    open_agent()
    assert read_all(client, "leaderboard") == []
    for size in (1, 2, 3):
        order(make_user(handle=f"holds-{size}"), "buy", size)
    settle(agent=80)
    for season in ("", "all", "2026-03"):
        table = read_all(client, f"leaderboard?season={season}&limit=1")
        assert [(row["rank"], row["trader"]) for row in table] == [
            (1, "holds-3"),
            (2, "holds-2"),
            (3, "holds-1"),
        ]
    assert client.get(f"{API}leaderboard?season=2026-13").status_code == 422


def test_the_schema_describes_the_market(client, db):
    assert f"{API}orders" in client.get(f"{API}openapi.json").json()["paths"]
