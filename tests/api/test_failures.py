import pytest

from markets.api import words
from tests.factories import make_paper


def explain(response):
    assert response["Content-Type"].startswith("application/json")
    body = response.json()
    assert body.keys() == {"code", "detail"}
    return response.status_code, body["code"], body["detail"]


@pytest.mark.parametrize("method", ["GET", "POST", "DELETE"])
@pytest.mark.parametrize("route", ["nothing", "orders/1/2", "a%00%0Ab"])
def test_an_unknown_route_points_to_the_reference(visitor, method, route):
    detail = "There is no such route. /api/v1/docs lists them."
    assert explain(visitor.call(method, route)) == (404, "not_found", detail)


def test_a_trailing_slash_is_named_as_the_mistake(visitor):
    assert "slash" in explain(visitor.call("GET", "papers/"))[2]


def test_a_wrong_method_is_told_the_right_ones(visitor):
    response = visitor.call("PUT", "orders")
    assert explain(response) == (405, "method_not_allowed", "This route takes GET, HEAD, POST.")
    assert response["Allow"] == "GET, HEAD, POST"


def test_head_is_answered_like_get(visitor):
    assert visitor.call("HEAD", "market").status_code == 200
    assert visitor.call("HEAD", "portfolio").status_code == 401


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer pr_wrong", "Basic YTpi", "Bearer \xff\0"])
def test_a_bad_token_is_unauthorised(visitor, header):
    response = visitor.call("GET", "portfolio", Authorization=header)
    assert explain(response)[:2] == (401, "unauthorised")
    assert response["WWW-Authenticate"] == "Bearer"


def test_a_session_is_no_token(visitor, user):
    visitor.force_login(user)
    assert visitor.call("GET", "me").status_code == 401


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "is not JSON"),
        (b"kind=word&value=agent", "is not JSON"),
        (b'{"value": "\xff"}', "is not UTF-8"),
        (b"[]", "must be a JSON object"),
        (b'"title"', "must be a JSON object"),
        (b'{"value": %s}' % (b"9" * 5000), "thousands of digits"),
        (b'{"value": %s}' % (b"[" * 30 + b"]" * 30), "nested"),
        (b"[" * 100_000, "nested"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_body_that_cannot_be_read_is_told_why(api, body, cause):
    status, code, detail = explain(api.call("POST", "watches", body))
    assert (status, code) == (400, "bad_request")
    assert cause in detail


def test_an_oversized_body_is_too_large(api):
    response = api.call("POST", "watches", {"kind": "word", "value": "a" * 3_000_000})
    assert explain(response)[:2] == (413, "too_large")


@pytest.mark.parametrize("text", ["a\0b", "a\ud800"], ids=["nul", "surrogate"])
def test_text_that_no_database_holds_is_refused_by_name(api, text):
    for body, field in [({"handle": text}, "handle"), ({"x": [text]}, "x"), ({text: 1}, "body")]:
        detail = f"{field}: send plain text, with no unprintable NUL or lone surrogate."
        assert explain(api.call("PATCH", "me", body)) == (422, "invalid", detail)


@pytest.mark.parametrize("route", ["words/a%00", "authors/%00", "quote?word=%00&side=buy&shares=1"])
def test_a_nul_in_an_address_matches_nothing(api, route):
    assert explain(api.call("GET", route))[0] == 404


@pytest.mark.parametrize("number", [0, -1, 2**63, 10**400])
@pytest.mark.parametrize("route", ["orders", "watches", "mutes", "tokens"])
def test_an_id_of_any_size_is_simply_not_found(api, route, number):
    assert explain(api.call("DELETE", f"{route}/{number}"))[0] == 404


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("papers?limit=501", "", "limit"),
        ("papers?day=today", "", "day"),
        ("papers?cursor=abc", "", "cursor"),
        ("orders/abc", "", "order_id"),
        ("watches", {"kind": "word"}, "value"),
        ("watches", {"kind": "word", "value": "agent", "scop": "all"}, "scop"),
    ],
)
def test_an_invalid_value_is_named(api, route, body, field):
    status, code, detail = explain(api.call("POST" if body else "GET", route, body))
    assert (status, code, detail.partition(":")[0]) == (422, "invalid", field)


def test_a_blank_parameter_counts_as_not_given(visitor):
    paper = make_paper()
    found = visitor.read_all("papers?category=&day=&word=&author=&q=&limit=")
    assert [item["id"] for item in found] == [paper.arxiv_id]


def test_a_fault_of_ours_is_logged_and_gives_nothing_away(visitor, monkeypatch, caplog):
    def fail():
        raise RuntimeError("a secret")

    monkeypatch.setattr(words, "market_hours", fail)
    visitor.raise_request_exception = False
    status, code, detail = explain(visitor.call("GET", "market"))
    assert (status, code) == (500, "server_error")
    assert "secret" not in detail
    assert "a secret" in caplog.text
